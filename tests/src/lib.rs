//! What the tests of the language share.

#![forbid(unsafe_code)]

#[cfg(doctest)]
mod manual;
