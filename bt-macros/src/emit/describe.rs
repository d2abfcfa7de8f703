//! The tree's static description, and its outline in the docs.

use std::fmt::Write;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Emitter, number};
use crate::layout::{Row, camel_case};
use crate::syntax::{Kind, Site};

/// A longer outline helps no reader.
const OUTLINE_LINES: usize = 300;

pub(super) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn line(site: &Site) -> usize {
    match &site.in_file {
        Some(position) => position.line as usize,
        None if proc_macro::is_available() => site.span.unwrap().line(),
        None => 0,
    }
}

fn row_literal(row: &Row) -> TokenStream {
    let node = row.node;
    let kind = format_ident!("{}", camel_case(node.kind.keyword()));
    let links = [row.parent, row.end, row.depth, line(&node.span)].map(number);
    let label = match (&node.name, &node.kind) {
        (Some(name), _) => &name.text,
        (None, Kind::Leaf(value) | Kind::Custom(value)) => &value.label,
        (None, Kind::Subtree(subtree)) => &subtree.label,
        (None, kind) => kind.keyword(),
    };
    let (named, source) = (node.name.is_some(), &node.source);
    let file = node
        .span
        .in_file
        .as_ref()
        .map_or("", |position| &position.file);
    quote!(__bt::Row { kind: __bt::Kind::#kind, links: [#(#links),*], named: #named, label: #label, source: #source, file: #file })
}

impl Emitter<'_> {
    pub(super) fn description(&self) -> TokenStream {
        let head = self.impl_header(Some(quote!(__bt::Describe)));
        let (name, shape) = (&self.declaration.tree.name, self.layout.fingerprints.shape);
        let rows = self.rows.iter().map(row_literal);
        let subtrees = self.subtrees().map(|(row, subtree)| {
            let (id, ty) = (number(row.id), &subtree.ty);
            quote!((#id, <#ty as __bt::Look>::NODES))
        });
        quote! {
            #head {
                const DESCRIPTION: &'static __bt::Description = &__bt::describe(#name, ::core::file!(), #shape, &[#(#rows),*], &[#(#subtrees),*]);
            }
        }
    }

    pub(super) fn outline(&self) -> String {
        let mut text = String::new();
        for row in self.rows.iter().take(OUTLINE_LINES) {
            let name = row
                .node
                .name
                .as_ref()
                .map(|name| format!("{:?}: ", name.text))
                .unwrap_or_default();
            let _ = writeln!(
                text,
                "{:indent$}{name}{}",
                "",
                one_line(&row.node.source),
                indent = 2 * row.depth
            );
        }
        if self.rows.len() > OUTLINE_LINES {
            let _ = writeln!(text, "… and {} more nodes", self.rows.len() - OUTLINE_LINES);
        }
        // No line begins with a backtick, so users' text cannot close the fence.
        format!("\n\n```text\n{text}```")
    }
}
