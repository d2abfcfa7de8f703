//! Writes a tree in the macro's syntax.

use super::{Argument, ControlKind, Effect, Kind, LeafKind, Number, Plan, Test};

/// The `behavior_tree!` call for the tree and its subtrees. Comments give the ids of composites.
pub(crate) fn source(plan: &Plan) -> String {
    let writer = Writer(plan);
    let mut trees = writer.tree(&plan.name, 0);
    for (id, node) in plan.nodes.iter().enumerate() {
        if matches!(node.kind, Kind::Subtree { .. }) {
            trees += &writer.tree(&format!("{}Part{id}", plan.name), id + 1);
        }
    }
    format!("behavior_tree! {{\n{trees}}}\n")
}

fn indent(text: &str) -> String {
    text.lines().flat_map(|line| ["  ", line, "\n"]).collect()
}

fn argument(argument: Argument) -> String {
    match argument {
        Argument::Literal(value) => value.to_string(),
        Argument::Variable => "a".into(),
        Argument::Bound => "bound".into(),
        Argument::Damage => "*damage".into(),
    }
}

fn test(id: usize, test: Test) -> String {
    match test {
        Test::Scripted => format!("w.check({id})"),
        Test::VariableIsEven => format!("w.is_even({id}, a ^ b)"),
    }
}

fn span(id: usize, halves: Number) -> String {
    match halves {
        None => format!("w.span({id})"),
        Some(1) => "500ms".into(),
        Some(halves) => format!("{}s", f64::from(halves) / 2.0),
    }
}

fn count(id: usize, count: Number) -> String {
    count.map_or_else(|| format!("w.count({id})"), |count| count.to_string())
}

struct Writer<'a>(&'a Plan);

impl Writer<'_> {
    fn tree(&self, name: &str, root: usize) -> String {
        let body = indent(&format!("let a: u32 = 1;\nlet b: u32;\n{}", self.node(root)));
        let derives = "#[derive(Clone, PartialEq, Serialize, Deserialize)]";
        format!("{derives}\nstruct {name}(w: &mut World) {{\n{body}}}\n")
    }

    fn node(&self, id: usize) -> String {
        let node = &self.0.nodes[id];
        let text = self.unnamed(id);
        if node.named && !matches!(node.kind, Kind::Events { .. }) { format!("\"node {id}\": {text}") } else { text }
    }

    fn unnamed(&self, id: usize) -> String {
        let kind = &self.0.nodes[id].kind;
        let word = kind.keyword();
        match *kind {
            Kind::Leaf(leaf, given) => {
                let made = format!("::new(w.build({id}, {}))", argument(given));
                match leaf {
                    LeafKind::Plain => format!("Leaf{made}"),
                    LeafKind::Exclusive => format!("Leaf{made}.taking_over()"),
                    LeafKind::Nap => format!("Nap{made}"),
                    LeafKind::Ported => format!("Leaf{made} with (&a, &mut b)"),
                }
            }
            Kind::Condition(asked) | Kind::WaitUntil(asked) => {
                format!("{word}({})", test(id, asked))
            }
            Kind::Action(Effect::Increment) => "action(a = a.wrapping_add(1))".into(),
            Kind::Action(Effect::Bool) => format!("action(w.check({id}))"),
            Kind::Action(Effect::Result) => {
                format!("action(w.check({id}).then_some(1).ok_or('e'))")
            }
            Kind::Action(Effect::Status) => format!("action(w.act({id}))"),
            Kind::Success | Kind::Failure | Kind::Running => word,
            Kind::Wait(halves) => format!("wait({})", span(id, halves)),
            Kind::Chance(None) => format!("chance(w.probability({id}))"),
            Kind::Chance(Some(quarters)) => format!("chance({:?})", f64::from(quarters) / 4.0),
            Kind::Subtree { input, output } => {
                let input = input.map(|input| format!("a: {}", argument(input)));
                let fields: Vec<_> = input.into_iter().chain(output.then(|| "b => a".into())).collect();
                let fields = if fields.is_empty() { String::new() } else { format!(" {{ {} }}", fields.join(", ")) };
                format!("subtree({}Part{id}{fields})", self.0.name)
            }
            Kind::If { ref tests, .. } => self.branches(id, tests.iter().map(|&asked| test(id, asked))),
            Kind::IfLet { .. } => self.branches(id, [format!("let Some(bound) = w.maybe({id})")]),
            Kind::Events { has_main } => {
                let [main, hard, alarm, soft] = [0, 1, 2, 3].map(|index| self.node(self.0.nodes[id].children[index]));
                let arms = indent(&format!(
                    "Event::Hit(damage) if *damage > 1, priority(damage.cast_signed()) => {hard},\n\
                     Event::Alarm, priority(3) => {alarm},\n\
                     Event::Hit(_) => {soft},"
                ));
                format!("{}\non Event {{\n{arms}}}", if has_main { &main } else { "" })
            }
            _ => {
                let children = self.0.nodes[id].children.iter().enumerate();
                let lines: Vec<_> = children.map(|(index, &child)| self.arm(id, index) + &self.node(child)).collect();
                format!("{word}{} {{ // {id}\n{}}}", self.arguments(id), indent(&lines.join(",\n")))
            }
        }
    }

    fn branches(&self, id: usize, tests: impl IntoIterator<Item = String>) -> String {
        let node = &self.0.nodes[id];
        let mut tests = tests.into_iter();
        let branch = |&child: &usize| {
            let head = tests.next().map_or_else(String::new, |test| format!("if {test} "));
            format!("{head}{{\n{}}}", indent(&self.node(child)))
        };
        let branches: Vec<_> = node.children.iter().map(branch).collect();
        let prefix = if node.kind.is_reactive_choice() { "reactive " } else { "" };
        format!("{prefix}{}", branches.join(" else "))
    }

    /// What stands between a parent's keyword and its children.
    fn arguments(&self, id: usize) -> String {
        let children = self.0.nodes[id].children.len();
        let thresholds = |success: Option<usize>, failure: Option<usize>| {
            let spell = |(name, value): (&str, Option<usize>)| match value? {
                1 if id.is_multiple_of(2) => Some(format!("{name} = any")),
                value if value == children && id.is_multiple_of(2) => Some(format!("{name} = all")),
                value => Some(format!("{name} = {value}")),
            };
            let both = [("success", success), ("failure", failure)];
            both.into_iter().filter_map(spell).collect::<Vec<_>>().join(", ")
        };
        let inside = match self.0.nodes[id].kind {
            Kind::Match { .. } => return format!(" w.pick({id}, {children})"),
            Kind::Custom(control) => {
                let (name, ports) = match control {
                    ControlKind::Erratic => ("Erratic::<false>", ""),
                    ControlKind::Kept => ("Erratic::<true>", ""),
                    ControlKind::Ported => ("Erratic::<false>", " with (&mut b)"),
                    ControlKind::Patient => ("Patient", ""),
                };
                return format!("({name}::new(w.build({id}, a))){ports}");
            }
            Kind::Parallel { success, failure } => thresholds(success, failure),
            Kind::ParallelEach { success } => thresholds(success, None),
            Kind::Repeat(Some(passes)) | Kind::Retry(Some(passes)) | Kind::Loop(Some(passes)) => count(id, passes),
            Kind::Timeout(halves) | Kind::Cooldown(halves) => span(id, halves),
            Kind::Finally => format!("b = w.note({id}, b)"),
            _ => String::new(),
        };
        if inside.is_empty() { inside } else { format!("({inside})") }
    }

    /// What stands before a child: its weight, its score or its pattern.
    fn arm(&self, id: usize, index: usize) -> String {
        let node = &self.0.nodes[id];
        let head = match &node.kind {
            Kind::Random { weights: Some(weights) } => count(id, weights[index]),
            Kind::Utility { scores, .. } => {
                scores[index].map_or_else(|| format!("w.score({id})"), |score| format!("{score}.0"))
            }
            Kind::Match { .. } if index + 1 == node.children.len() => "bound".into(),
            Kind::Match { .. } if index == 1 => "number if number == 1".into(),
            Kind::Match { .. } => index.to_string(),
            _ => return String::new(),
        };
        head + " => "
    }
}
