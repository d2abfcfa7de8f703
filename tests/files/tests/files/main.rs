//! Tree files, compiled and loaded.

mod agreement;
