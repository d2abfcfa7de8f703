//! Makes every Rust example in the manual a doctest.

#[cfg(doctest)]
#[doc = include_str!("../../docs/debugging.md")]
mod debugging {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/tree-files.md")]
mod tree_files {}
#[doc = include_str!("../../docs/integration.md")]
mod integration {}
