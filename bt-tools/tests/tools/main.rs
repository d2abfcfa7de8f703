//! Tests of `bt-tools`. Those that need a browser are in `page/test`.

mod diagrams;
mod format;
mod live;
mod recorder;
mod trace;
#[cfg(feature = "tracing")]
mod tracing_events;
mod why;
