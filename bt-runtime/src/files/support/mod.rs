//! What derived code, compiled files and the loader share, so that they cannot disagree. It is
//! not public API.

#![allow(
    missing_docs,
    clippy::missing_errors_doc,
    clippy::must_use_candidate,
    reason = "hidden from the docs; the names are the generator's vocabulary"
)]

mod abilities;
pub mod check;
mod constant;
mod declaration;
mod message;
mod node;
mod operate;
mod pair;
mod wired;

pub use alloc::string::String;
pub use alloc::vec::Vec;
pub use log::Level;

pub use crate::__behavior_tree_link as link;
pub use crate::__private::*;
pub use crate::Children;
pub use crate::files::{Data, FileEvent, FileNode, Shape, Value};
pub use abilities::{Abilities, Ask, Codec, Coding, Conversion, Lacking};
pub use constant::{Constant, Held};
pub use declaration::{
    Access, Declaration, Field, FieldVisitor, Follow, Key, KeyInfo, KeyVisitor, Named, Role, TypeInfo, text,
};
pub use message::Message;
pub use node::{AsControl, AsLeaf, Relay, request};
pub use operate::{Comparison, Operation, Piece, Scale, choose, equal, log, word};
pub use pair::{Pair, Unlike};
pub use wired::{Wired, WiredControl, Wiring};
