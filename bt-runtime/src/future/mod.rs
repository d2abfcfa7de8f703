//! Futures as leaves, and trees as futures, on any executor.
//!
//! [`Await`] is a leaf that polls a future, and [`run`] awaits a tree. Between ticks the task
//! sleeps until a leaf's waker or the tree's next timer wakes it. For events, use a [`Runner`].
//!
//! ```
//! use bt_runtime::future::{Await, run};
//! use bt_runtime::{MonotonicClock, Status, behavior_tree};
//! # use std::task::{Context, Poll, Waker};
//! # fn sleep(_: std::time::Duration) -> impl Future { std::future::pending::<()>() }
//! # async fn upload(_: &str) -> std::io::Result<()> { Ok(()) }
//!
//! behavior_tree! {
//!     struct Backup(clock: &mut MonotonicClock) {
//!         retry(3) { timeout(2s) { Await::new(upload("notes.txt")) } }
//!     }
//! }
//!
//! # let task = std::pin::pin!(async {
//! // `sleep` is the executor's, such as `tokio::time::sleep`.
//! let status = run(&mut Backup::new(), &mut MonotonicClock::new(), sleep).await;
//! assert_eq!(status, Status::Success);
//! # });
//! # assert_eq!(task.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(()));
//! ```
//!
//! A future leaf also works in a tree that a plain loop ticks: each tick polls it, and its
//! [`wake`](crate::Action::wake) is always [`Now`](crate::Wake::Now).

mod leaves;
mod poller;
mod runner;

pub use leaves::{Await, AwaitInto, LocalAwait, LocalAwaitInto, Outcome};
pub use poller::Poller;
pub use runner::{Runner, run};
