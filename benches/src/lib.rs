//! The contestants and workloads of the benchmark.

#![forbid(unsafe_code)]
