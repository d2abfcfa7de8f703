//! Reads, checks and writes behaviour-tree files: JSON, YAML and BehaviorTree.CPP's XML.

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
    Comparison, Effect, Expr, Files, Kind, Level, Node, Operation, Origin, Pattern, Scale, Setting,
    SubtreeUse, Tree, Type, UserNode, Value, Variable,
};
pub use names::{field_name, fold, type_name};
pub use resolve::Resolved;
pub use source::{Span, Word};
pub use write::{Converted, Nodes};
