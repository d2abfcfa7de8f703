//! Makes every Rust example in the manual a doctest.
