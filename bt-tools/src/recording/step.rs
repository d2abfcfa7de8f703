//! What a recording holds in memory.

use std::sync::Arc;

use crate::outline::Shape;

/// A tick, or a call between ticks. Each stands alone, sharing what has not changed with the one
/// before it, so any can be the first of a recording.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub(crate) shape: Arc<Shape>,
    /// How many ticks there have been, this one included.
    pub(crate) tick: u64,
    /// What was done, if this is not a tick.
    pub(crate) call: Option<String>,
    pub(crate) micros: u64,
    pub(crate) reports: Vec<Report>,
    /// The running nodes with no running child, afterwards.
    pub(crate) running: Vec<u32>,
    /// Their values afterwards.
    pub(crate) variables: Variables,
}

impl Step {
    pub(crate) fn is_tick(&self) -> bool {
        self.call.is_none()
    }
}

pub(crate) type Variables = Arc<[Arc<Variable>]>;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Variable {
    pub subtree: Option<u32>,
    pub name: String,
    pub value: String,
}

impl Variable {
    pub(crate) fn key(&self) -> (Option<u32>, &str) {
        (self.subtree, &self.name)
    }
}

/// One call to an observer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Report {
    pub node: u32,
    pub what: What,
}

/// Each has the value of its sign in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum What {
    Start = b'+',
    Success = b'S',
    Failure = b'F',
    Running = b'R',
    Halt = b'!',
}

impl What {
    pub(crate) fn sign(self) -> char {
        char::from(self as u8)
    }

    pub(crate) fn from_sign(sign: char) -> Option<Self> {
        use What::{Failure, Halt, Running, Start, Success};
        let all = [Start, Success, Failure, Running, Halt];
        all.into_iter().find(|what| what.sign() == sign)
    }
}
