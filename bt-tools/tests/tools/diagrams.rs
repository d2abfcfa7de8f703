//! `page/test/diagrams.test.js` has Mermaid and Graphviz render these formats.

use bt_runtime::behavior_tree;
use bt_runtime::inspect::{Describe, Kind, Node};
use bt_tools::Outline;

behavior_tree! {
    struct Rest { running }

    struct Both {
        parallel {
            selector { "<\"a\"&": condition(1 > 2), subtree(Rest) },
            success,
            "等": running,
        }
    }
}

fn running_outline() -> Outline {
    let mut tree = Both::new();
    tree.tick();
    Outline::of(&tree)
}

#[test]
fn text_marks_every_running_branch() {
    let expected = r#"Both
└─ parallel  ◀ running
   ├─ selector  ◀ running
   │  ├─ <"a"&: condition(1 > 2)
   │  └─ subtree(Rest)  ◀ running
   │     └─ running  ◀ running
   ├─ success
   └─ 等: running  ◀ running
"#;
    assert_eq!(running_outline().to_string(), expected);
}

#[test]
fn mermaid_escapes_and_marks() {
    let expected = r##"flowchart TD
    n0["parallel"]
    n0 ==> n1["selector"]
    n1 --> n2(["#60;#34;a#34;#38;<br>condition(1 #62; 2)"])
    n1 ==> n3[["subtree(Rest)"]]
    n3 ==> n4("running")
    n0 --> n5("success")
    n0 ==> n6("等<br>running")
    classDef running fill:#dbeafe,stroke:#1d4ed8,color:#000,stroke-width:3px
    class n0,n1,n3,n4,n6 running
"##;
    assert_eq!(running_outline().to_mermaid(), expected);
}

#[test]
fn dot_escapes_and_marks() {
    let dot = running_outline().to_dot();
    let condition = r#"n2 [label="<\"a\"&amp;\ncondition(1 > 2)", shape=ellipse];"#;
    assert!(dot.contains(condition), "{dot}");
    assert_eq!(dot.matches("class=running").count(), 5);
}

#[test]
fn plain_nodes_give_the_outline_of_an_idle_tree() {
    let outline = Outline::from_nodes("Both", Both::DESCRIPTION.nodes());
    assert_eq!(outline, Ok(Outline::of(&Both::new())));
}

#[test]
fn control_characters_are_spelled_out() {
    let node = Node::new(0, Kind::Leaf, "a\u{1b}[2J\r\n    b");
    let outline = Outline::from_nodes("T", [node]).unwrap();
    assert_eq!(outline.to_string(), "T\n└─ a\\u{1b}[2J b\n");
}

#[test]
fn nodes_that_make_no_tree_are_refused() {
    let error = |nodes: &[(u32, Option<u32>)]| {
        let nodes = nodes.iter().map(|&(id, parent)| {
            let mut node = Node::new(id, Kind::Sequence, "sequence");
            node.parent = parent;
            node
        });
        Outline::from_nodes("T", nodes).unwrap_err().to_string()
    };
    assert_eq!(error(&[]), "the tree has no node");
    assert!(error(&[(1, None)]).starts_with("node 0 has the id 1"));
    assert!(error(&[(0, Some(0))]).starts_with("node 0 has the parent 0"));
    assert!(error(&[(0, None), (1, None)]).starts_with("node 1 has no parent"));
    let out_of_order = [(0, None), (1, Some(0)), (2, Some(0)), (3, Some(1))];
    assert!(error(&out_of_order).starts_with("node 3 has the parent 1"));
}
