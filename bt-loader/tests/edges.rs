//! The limits of the loader's quick paths, which random trees seldom reach.

use std::fmt::Write;

use bt_loader::Catalogue;
use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::files::FileNode;
use bt_runtime::{Children, Control};

/// Ticks each child twice, and notes the results.
#[derive(FileNode)]
struct Twice;

impl Control<Vec<Status>> for Twice {
    fn tick<K: Children<Vec<Status>>>(&mut self, seen: &mut Vec<Status>, children: &mut K) -> Status {
        for index in (0..children.len()).flat_map(|index| [index; 2]) {
            let status = children.tick(index, seen);
            seen.push(status);
        }
        Running
    }
}

#[test]
fn a_control_with_many_children_ticks_each_once_a_tick() {
    let text = format!("{{type: Twice, nodes: [{}]}}", ["{type: success}"; 70].join(", "));
    let mut tree = Catalogue::new().control::<Twice>().load_text("a.yml", &text).unwrap().spawn();
    for _ in 0..2 {
        let mut seen = Vec::new();
        tree.tick(&mut seen);
        assert_eq!(seen, [Success, Running].repeat(70));
    }
}

#[test]
fn a_comparison_is_exact_whatever_the_variable_can_hold() {
    let catalogue =
        Catalogue::<()>::new().variable("byte", 255_u8).variable("tenth", 0.1_f32).variable("nan", f64::NAN);
    let cases = [
        ("{byte} == 255", true),
        ("{byte} > 254", true),
        ("{byte} < 255", false),
        ("{byte} < 300", true),
        ("{byte} == 300", false),
        ("{tenth} == 0.1", true),
        ("{tenth} < 0.1", false),
        ("{nan} != 1", true),
        ("{nan} <= 1", false),
        ("{nan} >= 1", false),
    ];
    for (test, holds) in cases {
        let branches = "nodes: [{type: success}, {type: failure}]";
        for text in
            [format!("{{type: condition, test: '{test}'}}"), format!("{{type: if, test: '{test}', {branches}}}")]
        {
            let mut tree = catalogue.load_text("a.yml", &text).unwrap().spawn();
            assert_eq!(tree.tick(&mut ()), holds.into(), "{text}");
        }
    }
}

#[test]
fn nested_reactive_lists_are_rescanned_outermost_first() {
    let mut text = "{type: running}".to_owned();
    let mut variables = "checks: 0".to_owned();
    for level in (0..20).rev() {
        let count = "{type: modify, variable: checks, operation: add, value: 1}";
        text = format!(
            "{{type: reactive_sequence, nodes: [{count}, {{type: condition, test: '{{go{level}}}'}}, {text}]}}"
        );
        write!(variables, ", go{level}: true").unwrap();
    }
    let text = format!("{{variables: {{{variables}}}, root: {text}}}");
    let mut tree = Catalogue::<()>::new().variable("checks", 0_u32).load_text("a.yml", &text).unwrap().spawn();
    assert_eq!([tree.tick(&mut ()), tree.tick(&mut ())], [Running; 2]);
    tree.set("go4", false).unwrap();
    assert_eq!((tree.tick(&mut ()), tree.get("checks")), (Failure, Ok(&45_u32)));
}

#[test]
fn a_tree_near_the_depth_limit_loads_and_runs() {
    let mut text = "root: {type: subtree, tree: T0}\ntrees:\n".to_owned();
    for level in 0..250 {
        let below = format!("{{type: subtree, tree: T{}}}", level + 1);
        writeln!(text, "  T{level}: {{type: {}, nodes: [{below}]}}", ["parallel", "once"][level % 2]).unwrap();
    }
    text += "  T250: {type: running}";
    let mut tree = Catalogue::<()>::new().load_text("a.yml", &text).unwrap().spawn();
    assert_eq!([tree.tick(&mut ()), tree.tick(&mut ())], [Running; 2]);
    tree.halt(&mut ());
}
