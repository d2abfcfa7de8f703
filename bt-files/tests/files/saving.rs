//! Files as people save them.

use bt_files::read_bytes;

use crate::support::*;

const FILES: [(&str, &str); 3] = [
    ("tree.json", "{\n\"type\": \"retry\",\n\"name\": \"Идём 😀\",\n\"count\": 3,\n\"node\": {\"type\": \"攻击\"}\n}"),
    ("tree.yaml", "type: retry\nname: Идём 😀\ncount: 3\nnode:\n  type: 攻击\n"),
    (
        "tree.xml",
        "<?xml version='1.0' encoding='UTF-16'?>\n<root><BehaviorTree>\n<retry name='Идём 😀' count='3'>\n<攻击/></retry></BehaviorTree></root>",
    ),
];

const TREE: &str = "Идём 😀: retry(3) { 攻击 }";

#[test]
fn encodings_and_line_ends_do_not_matter() {
    for (name, text) in FILES {
        for text in [
            text.to_owned(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{FEFF}{text}"),
            format!("\n{text}"),
        ] {
            let little: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(outline(read_bytes(name, bytes)), TREE);
                assert_eq!(outline(read_bytes("no extension", bytes)), TREE);
            }
        }
    }
}

#[test]
fn another_encoding_is_declared_or_named() {
    let latin = b"<?xml version='1.0' encoding='windows-1252'?><root><BehaviorTree><A name='caf\xE9 \x80'/></BehaviorTree></root>";
    assert_eq!(outline(read_bytes("tree.xml", latin)), "café €: A");
    assert_refused(read_bytes("tree.yaml", b"type: a\nname: caf\xE9"), "2:10: the text is not UTF-8");
    assert_refused(read_bytes("tree.yaml", b"\xFF\xFE\0\0t\0\0\0"), "UTF-32");
    assert_refused(read_bytes("tree.yaml", b"\xFF\xFEt\0y"), "cut off");
}

#[test]
fn json_may_have_comments_trailing_commas_and_quoted_numbers() {
    let text = "// tuned\n{type: 'retry', name: 'Идём 😀', /* was 2 */ \"count\": \"3\", \"nodes\": [{\"type\": \"攻击\",},],}";
    assert_eq!(outline(json(text)), TREE);
    assert_refused(json("{\"type\": \"a\"\n \"name\": \"b\"}"), "Expected comma");
    assert_refused(json("{\"type\": “a”}"), "curly quotes");
}

#[test]
fn yaml_may_have_anchors_merges_and_unquoted_variables() {
    let text = "
definitions:
  - &walk {type: moveTo, speed: 1, goal: { home }}
type: Sequence
nodes:
  - *walk
  - <<: *walk
    speed: 2";
    assert_eq!(outline(yaml(text)), "sequence { moveTo(speed: 1, goal: {home}), moveTo(speed: 2, goal: {home}) }");
    assert_refused(yaml("type:\u{A0}a\nname: b"), "1:6: this is not YAML");
    assert_refused(yaml("```yaml\ntype: a\n```"), "Markdown");
    assert_refused(yaml("type: invert\nnode:\n\ttype: a"), "tab");
    assert_refused(yaml("type: wait\nduration: {pause}ms"), "needs quotes");
}

#[test]
fn xml_may_be_as_loose_as_its_own_library_allows() {
    assert_eq!(outline(xml("<!------ start -- here ------><A/>")), "A");
    assert_eq!(outline(xml("<A text='a < b && c &amp; é<'/>")), "A(text: a < b && c & é<)");
    assert_one(&warnings(xml("<Sequence><A/>;</Sequence>")), "text cannot stand in `<Sequence>`");
    assert_refused(
        xml("<Sequence><A text='a/>
<B text='b'/></Sequence>"),
        "is a quote missing",
    );
    assert_refused(xml("\n<Sequence><A></Sequence>"), "2:14: this is not XML: expected 'A' tag, not 'Sequence'");
}

#[test]
fn every_cut_of_a_file_is_read_without_a_panic() {
    for name in ["every_node.yaml", "courier_v4.xml", "catalogue.json"] {
        let bytes = std::fs::read(fixture(name)).unwrap();
        let mut refused = 0;
        for end in (0..bytes.len()).step_by(97) {
            if let Err(errors) = read_bytes(name, &bytes[..end]).and_then(|document| document.check(None)) {
                assert!(errors.to_string().contains(name));
                refused += 1;
            }
        }
        assert!(refused > 5);
    }
}
