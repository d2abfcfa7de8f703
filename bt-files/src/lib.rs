//! Reads, checks and writes behaviour-tree files: JSON, YAML and BehaviorTree.CPP's XML.
//!
//! A file is [`read`] into a [`Document`], which can be [checked](Document::check) against a
//! [`Catalogue`], [converted](Document::convert), or [resolved](Document::resolve) to one tree that
//! needs no other. The macro, the loader and the `bt` command all go this way, so a file means the
//! same to each.
//!
//! ```
//! use bt_files::Format;
//!
//! let document = bt_files::read_text("guard.yaml", "{type: retry, count: 3, node: {type: knock}}")?;
//! assert_eq!(document.resolve(None, None)?.tree.root.source, "retry(3)");
//! assert!(document.convert(Format::Xml)?.text.contains(r#"<RetryUntilSuccessful num_attempts="3">"#));
//!
//! let errors = bt_files::read_text("guard.yaml", "{type: wait, duration: 2}").unwrap_err();
//! assert!(errors.to_string().contains("guard.yaml:1:24"));
//! # Ok::<(), bt_files::Errors>(())
//! ```
//!
//! The parts of a tree ([`Node`], [`Expr`] and so on) are for the `bt-*` crates, which pin this
//! crate's exact version. Like `bt-model`, they may change in any release.

#![forbid(unsafe_code)]

mod catalogue;
mod document;
mod errors;
mod format;
pub mod limits;
mod lower;
mod model;
mod names;
mod read;
mod resolve;
mod source;
mod suggest;
mod write;

pub use catalogue::{Access, Catalogue, EventType, Field, NodeType, Role};
pub use document::{Document, read, read_all, read_bytes, read_text};
pub use errors::{Diagnostic, Errors, Report, render};
pub use format::{FORMAT_VERSION, Format};
pub use model::{
    Comparison, Effect, Expr, Files, Kind, Level, Node, Operation, Origin, Pattern, Scale, Setting, SubtreeUse, Tree,
    Type, UserNode, Value, Variable,
};
pub(crate) use names::same_name;
pub use names::{field_name, fold, type_name};
pub use resolve::Resolved;
pub use source::{Span, Word};
pub use write::{Converted, Nodes};
