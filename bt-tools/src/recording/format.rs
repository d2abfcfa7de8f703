//! The lines of a recording. `docs/debugging.md` specifies them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::outline::Shape;

pub(super) const FORMAT: &str = "bt-recording";
pub(super) const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Header<'a> {
    pub format: Cow<'a, str>,
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Line<'a> {
    Tree(Cow<'a, Shape>),
    Step(StepLine<'a>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepLine<'a> {
    pub tick: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<Cow<'a, str>>,
    pub us: u64,
    pub reports: Cow<'a, str>,
    pub running: Cow<'a, [u32]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<Change<'a>>,
}

/// A variable's subtree, its name, and its new value or `None` if it is gone.
pub(super) type Change<'a> = (Option<u32>, Cow<'a, str>, Option<Cow<'a, str>>);
