//! Futures as leaves and trees as futures, on an executor with simulated time.

mod executor;
mod leaves;
mod runner;
