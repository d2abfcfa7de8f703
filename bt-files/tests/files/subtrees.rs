//! Subtrees and includes.

use bt_files::{Expr, Kind, Value};

use crate::support::*;

/// The variables that the user's leaves are given, in order.
fn bound(text: &str) -> Vec<String> {
    let tree = resolved(sections(text)).tree;
    let settings = tree.root.walk().flat_map(|node| match &node.kind {
        Kind::Leaf(user) => &user.settings[..],
        _ => &[],
    });
    settings
        .filter_map(|setting| match &setting.value {
            Expr::Variable(name) => Some(name.text.clone()),
            _ => None,
        })
        .collect()
}

#[test]
fn a_remapped_port_is_the_parents_variable_and_the_rest_are_each_uses_own() {
    let text = "<BehaviorTree ID='Main'><Sequence><SubTree ID='Mid' a='{x}'/><SubTree ID='Mid' _autoremap='true'/></Sequence></BehaviorTree>
        <BehaviorTree ID='Mid'><SubTree ID='Low' b='{a}' _autoremap='true'/></BehaviorTree>
        <BehaviorTree ID='Low'><Use p='{b}' q='{c}' r='{_d}' s='{@e}'/></BehaviorTree>";
    assert_eq!(bound(text), ["x", "Mid/c", "Low/_d", "e", "a", "c", "Low#2/_d", "e"]);
}

#[test]
fn a_constant_or_the_models_default_is_that_uses_first_value() {
    let text = "<BehaviorTree ID='Main'><Sequence><SubTree ID='Go' to='dock' _autoremap='true'/><Go/></Sequence></BehaviorTree>
        <BehaviorTree ID='Go'><Drive goal='{to}'/></BehaviorTree>
        <TreeNodesModel><SubTree ID='Go'><input_port name='to' default='home'/></SubTree></TreeNodesModel>";
    let variables = resolved(sections(text)).tree.variables;
    let found: Vec<_> = variables.into_iter().map(|variable| (variable.field, variable.default)).collect();
    let text = |text: &str| Some(Value::Text(text.into()));
    assert_eq!(found, [("go_to".into(), text("dock")), ("go_2_to".into(), text("home"))]);
}

#[test]
fn faults_of_subtrees_are_named() {
    let trees = |root: &str, trees: &str| yaml(&format!("{{name: Main, root: {root}, trees: {trees}}}"));
    assert_refused(
        trees("{type: subtree, tree: Wlak}", "{Walk: {type: a}}"),
        "there is no tree `Wlak`: did you mean `Walk`?",
    );
    assert_refused(
        trees("{type: subtree, tree: A}", "{A: {type: subtree, tree: B}, B: {type: subtree, tree: A}}"),
        "cycle: A -> B -> A",
    );
    assert_refused(trees("{type: a}", "{A: {type: subtree, tree: A}}"), "cycle: A -> A");
    assert_refused(trees("{type: subtree, tree: A}", "{A: {events: [{event: E, node: {type: a}}]}}"), "has events");
    assert_refused(trees("{type: a}", "{Main: {type: b}}"), "there is a tree `Main` already");
    assert_one(
        &warnings(trees("{type: subtree, tree: A, gaol: 1}", "{A: {type: a, to: '{goal}'}}")),
        "`A` never uses `gaol`: did you mean `goal`?",
    );
}

#[test]
fn the_main_tree_is_named_or_evident() {
    let two = sections("<BehaviorTree ID='A'><X/></BehaviorTree><BehaviorTree ID='B'><Y/></BehaviorTree>").unwrap();
    assert_one(&messages(&two.resolve(None, None).unwrap_err().diagnostics), "which tree is to run, of `A`, `B`?");
    assert_eq!(two.resolve(Some("B"), None).unwrap().tree.root.source, "Y");
    let nested = sections("<BehaviorTree ID='A'><A/></BehaviorTree><BehaviorTree ID='B'><A/></BehaviorTree>");
    assert_eq!(outline(nested), "A: subtree(A) { A }");
}

#[test]
fn includes_are_read_once_from_the_including_files_folder_in_any_format() {
    let folder = folder(
        "includes",
        &[
            ("main.yaml", "include: [parts/a.xml, b.json]\nroot: {type: subtree, tree: A}"),
            (
                "parts/a.xml",
                r"<root><include path='..\b.json'/><BehaviorTree ID='A'><SubTree ID='b'/></BehaviorTree></root>",
            ),
            ("b.json", r#"{"type": "leaf"}"#),
        ],
    );
    let document = bt_files::read(folder.join("main.yaml"));
    assert_eq!(document.as_ref().unwrap().files.len(), 3);
    assert_eq!(outline(document), "A: subtree(A) { b: subtree(b) { leaf } }");
}

#[test]
fn an_include_cycle_is_shown() {
    let folder = folder(
        "cycle",
        &[("a.xml", "<root><include path='b.xml'/></root>"), ("b.xml", "<root><include path='a.xml'/></root>")],
    );
    let [a, b] = ["a.xml", "b.xml"].map(|name| folder.join(name).display().to_string());
    assert_refused(bt_files::read(&a), &format!("1:22: files include each other in a cycle: {a} -> {b} -> {a}"));
}

#[test]
fn a_missing_include_is_among_the_files_to_watch() {
    let folder = folder("missing", &[("a.yaml", "include: [b.yaml, '.']\ntype: a")]);
    let errors = bt_files::read(folder.join("a.yaml")).unwrap_err();
    assert!(errors.files.contains(&folder.join("b.yaml")));
    let found = messages(&errors.diagnostics);
    assert!(found[0].starts_with("1:11: cannot read") && found[1].ends_with("it is not a plain file"), "{found:?}");
}
