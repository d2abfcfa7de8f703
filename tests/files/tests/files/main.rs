//! Tree files, compiled and loaded.

mod agreement;
mod allocations;
mod catalogue;
mod compiled;
mod data;
mod refusals;
mod reload;
mod saves;
