use std::path::{Path, PathBuf};

use bt_files::{Catalogue, Diagnostic, Document, Errors, Node, Resolved};

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub(crate) fn catalogue() -> Catalogue {
    bt_files::read(fixture("catalogue.json")).unwrap().catalogue
}

pub(crate) fn yaml(text: &str) -> Result<Document, Errors> {
    bt_files::read_text("tree.yaml", text)
}

pub(crate) fn json(text: &str) -> Result<Document, Errors> {
    bt_files::read_text("tree.json", text)
}

/// A version 4 file with these sections.
pub(crate) fn sections(text: &str) -> Result<Document, Errors> {
    bt_files::read_text("tree.xml", &format!("<root BTCPP_format=\"4\">{text}</root>"))
}

/// A version 4 file with this root node.
pub(crate) fn xml(node: &str) -> Result<Document, Errors> {
    sections(&format!("<BehaviorTree ID=\"Main\">{node}</BehaviorTree>"))
}

pub(crate) fn resolved(document: Result<Document, Errors>) -> Resolved {
    document.unwrap().resolve(None, None).unwrap()
}

/// The main tree on one line.
pub(crate) fn outline(document: Result<Document, Errors>) -> String {
    line(&resolved(document).tree.root)
}

fn line(node: &Node) -> String {
    let name = node.name.as_ref().map(|name| format!("{}: ", name.text)).unwrap_or_default();
    let children: Vec<_> = node.children.iter().map(line).collect();
    let children = if children.is_empty() { String::new() } else { format!(" {{ {} }}", children.join(", ")) };
    format!("{name}{}{children}", node.source)
}

pub(crate) fn messages(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|found| format!("{}:{}: {}", found.span.line(), found.span.column(), found.message))
        .collect()
}

pub(crate) fn errors(document: Result<Document, Errors>, catalogue: Option<&Catalogue>) -> Vec<String> {
    messages(&document.and_then(|document| document.check(catalogue)).unwrap_err().diagnostics)
}

pub(crate) fn warnings(document: Result<Document, Errors>) -> Vec<String> {
    messages(&document.unwrap().check(None).unwrap())
}

#[track_caller]
pub(crate) fn assert_one(found: &[String], part: &str) {
    assert!(matches!(found, [only] if only.contains(part)), "expected one with {part:?}, found {found:#?}");
}

#[track_caller]
pub(crate) fn assert_refused(document: Result<Document, Errors>, part: &str) {
    assert_one(&errors(document, None), part);
}

/// A new folder that holds these files.
pub(crate) fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bt-files").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    for (name, text) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}
