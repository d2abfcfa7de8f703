//! The source of the very deep and very wide trees of `tests/language/scale.rs`.

const PLAIN: [&str; 2] = ["sequence { condition(s.draws < 999), @ }", "selector { condition(s.draws > 999), @ }"];

/// Each passes a success of `@` upwards in the same tick, the two `invert`s together.
const MIXED: [&str; 24] = [
    "sequence { success, @ }",
    "parallel { success, @ }",
    "reactive selector { failure, @ }",
    "timeout(99s) { @ }",
    "invert { @ }",
    "invert { @ }",
    "custom(InOrder) { @ }",
    "repeat(1) { @ }",
    "finally(s.draws += 1) { @ }",
    "reactive if s.draws < 999 { @ }",
    "each { success, @ }",
    "retry(2) { @ }",
    "parallel each { @, success }",
    "cooldown(1s) { @ }",
    "random { @ }",
    "once { @ }",
    "persistent sequence { success, @ }",
    "shuffled sequence { success, @ }",
    "reactive utility { 1.0 => @, 0.0 => failure }",
    "loop(1) { @ }",
    "match s.draws { 999 => failure, _ => @ }",
    "force_success { @ }",
    "reactive sequence { success, @ }",
    "selector { failure, @ }",
];

fn nested(name: &str, levels: &[&str]) -> String {
    let root = (levels.iter().cycle().take(256)).fold("@".to_owned(), |tree, level| tree.replace('@', level));
    format!(
        "#[derive(Clone, PartialEq, Serialize, Deserialize)]\nstruct {name}(s: &mut Stage) {{ {} }}\n",
        root.replace('@', "Do('a')")
    )
}

pub(crate) fn source() -> String {
    format!(
        "behavior_tree! {{\n{}{}struct Wide(s: &mut Stage) {{ sequence {{ {} }} }}\n}}\n",
        nested("DeepPlain", &PLAIN),
        nested("DeepMixed", &MIXED),
        "Do('a'), ".repeat(1000)
    )
}
