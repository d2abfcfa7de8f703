//! Saving.
#[doc(hidden)]
pub mod support {}
