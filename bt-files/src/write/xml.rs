//! A document as BehaviorTree.CPP's XML, version 4.

use std::collections::HashSet;

use super::markup::{Markup, is_name};
use super::spell::{self, Spelled};
use crate::lower::USER_PREFIX;
use crate::lower::cpp_words::{cpp_builtin, refusal};
use crate::{Access, Document, Kind, Node, Report, Span, Tree, Value};

struct Writer<'a> {
    markup: Markup,
    trees: HashSet<&'a str>,
    /// What was written that only we read.
    extensions: HashSet<String>,
    report: &'a mut Report,
}

pub(super) fn print(document: &Document, report: &mut Report) -> String {
    let trees = document.trees.iter().map(|tree| tree.name.as_str()).collect();
    let mut writer = Writer { markup: Markup::new(), trees, extensions: HashSet::new(), report };
    if let Some(main) = document.main {
        writer.markup.value("main_tree_to_execute", &Value::text(&document.trees[main].name));
    }
    for tree in &document.trees {
        writer.tree(tree);
    }
    let catalogue = &document.catalogue;
    if !catalogue.nodes.is_empty() {
        catalogue.write_models(&mut writer.markup);
    }
    let mut fields = catalogue.nodes.iter().flat_map(|node| &node.fields);
    if !catalogue.events.is_empty() || fields.any(|field| field.required || field.access == Access::Setting) {
        let message = "a `TreeNodesModel` cannot hold all of the catalogue: it lacks events, which keys are required, and which are settings";
        writer.report.warning(document.whole(), message);
    }
    writer.markup.finish()
}

impl Writer<'_> {
    fn tree(&mut self, tree: &Tree) {
        let name = Value::text(&tree.name);
        let (root, events) = super::roots(tree);
        self.markup.start("BehaviorTree").value("ID", &name);
        self.node(root);
        self.markup.end();
        if let Some(first) = tree.variables.first() {
            self.extension("Variables", &first.name.span);
            self.markup.start("Variables").value("tree", &name);
            for variable in &tree.variables {
                self.markup.start("Variable").value("name", &Value::text(&variable.name.text));
                for (key, value) in super::declaration(variable) {
                    self.markup.value(key, &value);
                }
                self.markup.end();
            }
            self.markup.end();
        }
        if !events.is_empty() {
            self.extension("Events", &tree.span);
            self.markup.start("Events").value("tree", &name);
            for (name, priority, root) in events {
                self.markup.start("Event").value("name", &Value::text(name)).value("priority", &priority);
                self.node(root);
                self.markup.end();
            }
            self.markup.end();
        }
    }

    fn node(&mut self, node: &Node) {
        self.start(node);
        for child in &node.children {
            self.node(child);
        }
        if let Kind::Finally(effect) = &node.kind {
            let Spelled { ty, keys } = spell::effect(effect);
            self.markup.start(&ty);
            self.keys(keys, &node.span);
            self.markup.end();
        }
        self.markup.end();
    }

    fn start(&mut self, node: &Node) {
        let is_users = matches!(node.kind, Kind::Leaf(_) | Kind::Custom(_));
        let Spelled { mut ty, keys } = super::spell_cpp::cpp(node).unwrap_or_else(|| {
            let ours = spell::ours(node);
            if !is_users {
                self.extension(&ours.ty, &node.span);
            }
            ours
        });
        if is_users && (cpp_builtin(&ty).is_some() || refusal(&ty).is_some() || ty.starts_with("SubTree")) {
            ty.insert_str(0, USER_PREFIX);
        }
        let is_keyword = matches!(ty.as_str(), "Action" | "Condition" | "Decorator" | "Control" | "remap");
        if is_users && (is_keyword || !is_name(&ty) || self.trees.contains(ty.as_str())) {
            let tag = ["Action", "Decorator"].get(node.children.len()).unwrap_or(&"Control");
            self.markup.start(tag).value("ID", &Value::Text(ty));
        } else {
            self.markup.start(&ty);
        }
        if let Some(name) = &node.name {
            self.markup.value("name", &Value::text(&name.text));
        }
        self.keys(keys, &node.span);
    }

    fn keys(&mut self, keys: spell::Keys, span: &Span) {
        for (key, value) in keys {
            // Any other attribute that begins with `_` is an editor's note.
            if is_name(&key) && key != "name" && (!key.starts_with('_') || key == "_autoremap") {
                self.markup.value(&key, &value);
            } else {
                self.report.error(span.clone(), format!("`{key}` cannot name a setting in XML: rename it"));
            }
        }
    }

    fn extension(&mut self, tag: &str, span: &Span) {
        if self.extensions.insert(tag.to_owned()) {
            let message = format!("this is written as `<{tag}>`, which BehaviorTree.CPP and Groot do not know");
            self.report.warning(span.clone(), message);
        }
    }
}
