//! Reads, checks and writes behaviour-tree files: JSON, YAML and BehaviorTree.CPP's XML.

#![forbid(unsafe_code)]

mod catalogue;
mod document;
mod errors;
mod model;
mod names;
mod source;

pub use catalogue::{Access, Catalogue, EventType, Field, NodeType, Role};
pub use document::{Document, Resolved, read, read_text};
pub use errors::{Diagnostic, Errors, Report, render};
pub use model::{
    Comparison, Effect, Expr, Files, Kind, Level, Node, Operation, Origin, Pattern, Scale, Setting,
    SubtreeUse, Tree, Type, UserNode, Value, Variable,
};
pub use names::{field_name, fold, type_name};
pub use source::{Span, Word};
