//! Hostile and huge files. These run on the test thread's small stack.

use std::fmt::Write;

use bt_files::limits::{MAX_BYTES, MAX_FILES, MAX_NESTING};
use bt_files::{Document, Errors, Format, Nodes};

use crate::support::*;

fn nested(depth: usize) -> [Result<Document, Errors>; 3] {
    let parents = depth - 1;
    let block = (0..parents)
        .fold(String::new(), |text, level| text + &format!("type: each\n{0:1$}nodes:\n{0:1$}- ", "", 2 * level));
    [
        json(&format!(
            "{}{{\"type\": \"a\"}}{}",
            "{\"type\": \"each\", \"nodes\": [".repeat(parents),
            "]}".repeat(parents)
        )),
        yaml(&format!("{block}type: a")),
        xml(&format!("{}<A/>{}", "<Sequence>".repeat(parents), "</Sequence>".repeat(parents))),
    ]
}

#[test]
fn the_deepest_tree_is_read_and_written() {
    for document in nested(MAX_NESTING) {
        let document = document.unwrap();
        assert_eq!(document.resolve(None, None).unwrap().tree.root.walk().count(), MAX_NESTING);
        for format in [Format::Json, Format::Yaml, Format::Xml] {
            document.convert(format).unwrap();
        }
    }
}

#[test]
fn a_deeper_tree_is_refused() {
    for document in nested(MAX_NESTING + 1).into_iter().chain(nested(300)) {
        assert_refused(document, "nested too deep");
    }
    for document in [json(&"[".repeat(100_000)), yaml(&"[".repeat(100_000)), yaml(&"- ".repeat(100_000))] {
        assert_refused(document, "nested too deep");
    }
    assert_refused(xml(&format!("{}{}", "<A>".repeat(20_000), "</A>".repeat(20_000))), "nested too deep");
    assert_refused(yaml(&format!("{{type: condition, test: '{}'}}", "(".repeat(100_000))), "levels");
    assert_refused(yaml(&format!("{{type: a, b: {}{}}}", "[".repeat(100), "]".repeat(100))), "deep at most");
}

/// Each tree uses the next this many times.
fn chain(trees: usize, uses: usize) -> Result<Document, Errors> {
    let mut text = String::new();
    for tree in 0..trees {
        let children = format!("<SubTree ID='T{}'/>", tree + 1).repeat(uses);
        write!(text, "<BehaviorTree ID='T{tree}'><Sequence>{children}</Sequence></BehaviorTree>").unwrap();
    }
    sections(&format!("{text}<BehaviorTree ID='T{trees}'><A/></BehaviorTree>"))
}

#[test]
fn subtrees_are_inlined_only_up_to_the_limits() {
    let deepest = chain(255, 1).unwrap();
    assert_eq!(deepest.resolve(None, None).unwrap().tree.root.walk().count(), 511);
    deepest.to_rust(None, None, Nodes::InScope).unwrap();
    assert_refused(chain(256, 1), "nested too deep: the limit is 512");
    assert_refused(chain(60, 2), "too many nodes: the limit is 50000");
}

#[test]
fn aliases_cannot_blow_a_file_up() {
    let mut text = "definitions:\n- &a0 [x, x]\n".to_owned();
    for level in 1..40 {
        writeln!(text, "- &a{level} [*a{0}, *a{0}]", level - 1).unwrap();
    }
    assert_refused(yaml(&text), "with its aliases expanded, this file is too large");
    let long = format!("definitions:\n- &a {}\n{}", "x".repeat(100_000), "- *a\n".repeat(1_000));
    assert_refused(yaml(&long), "too large: the limit is 16 MiB");
    assert_refused(yaml("&a {type: invert, node: *a}"), "inside the value that it stands for");
}

#[test]
fn entities_are_refused() {
    let text = "<!DOCTYPE root [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]><root>&b;</root>";
    assert_refused(bt_files::read_text("tree.xml", text), "entities and other DTD declarations are not supported");
}

#[test]
fn size_has_limits() {
    assert_refused(json(&" ".repeat(MAX_BYTES + 1)), "the limit is 16 MiB");
    assert_refused(json(&format!("[{}]", "0,".repeat(1_100_000))), "the limit is 500000 values");
    let attributes = |count| (0..count).fold(String::new(), |text, index| text + &format!(" a{index}=''"));
    assert_refused(xml(&format!("<A{}/>", attributes(201))), "too many settings");
    assert_refused(xml(&format!("<A{}/>", attributes(5_000))), "too many attributes");
}

#[test]
fn a_short_text_cannot_stand_for_a_huge_tree() {
    let test = format!("[{}] contains {{{}}}", "1,".repeat(900), "v".repeat(4_000));
    let conditions = format!("<condition test='{test}'/>").repeat(6);
    assert_refused(xml(&format!("<each>{conditions}</each>")), "with all that it stands for");
    assert_refused(xml(&format!("<random weights='{}'><A/></random>", ";".repeat(600_000))), "500000 values");
    assert_refused(xml(&format!("<A b='{{{}}}'/>", "v".repeat(5_000))), "too long");
}

#[test]
fn includes_have_a_limit() {
    let files: Vec<_> =
        (0..=MAX_FILES + 1).map(|index| (format!("{index}.yaml"), format!("include: {}.yaml", index + 1))).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert_refused(bt_files::read(folder("many", &files).join("0.yaml")), "too many files are included");
}

#[test]
fn ten_thousand_nodes_are_within_the_limits() {
    let leaves = (1..10_000).fold(String::new(), |text, index| text + &format!("<A name='é' port='{{v{index}}}'/>"));
    let tree = resolved(xml(&format!("<Sequence>{leaves}</Sequence>"))).tree;
    assert_eq!((tree.root.walk().count(), tree.variables.len()), (10_000, 9_999));
}
