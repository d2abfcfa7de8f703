use core::fmt;
use core::pin::Pin;
use core::task::Poll;
use std::boxed::Box;
use std::sync::{Mutex, PoisonError};

use super::Poller;
use crate::{Action, Status, Wake};

/// What the future of an [`Await`] may yield.
#[diagnostic::on_unimplemented(
    message = "`Await` cannot turn a `{Self}` into a status",
    label = "expected a future of `()`, `bool`, a `Result` or a `Status`",
    note = "to keep the value in a variable, use `AwaitInto`"
)]
pub trait Outcome {
    /// Whether the leaf succeeds.
    fn succeeded(self) -> bool;
}

impl Outcome for () {
    fn succeeded(self) -> bool {
        true
    }
}

impl Outcome for bool {
    fn succeeded(self) -> bool {
        self
    }
}

impl<T, E> Outcome for Result<T, E> {
    fn succeeded(self) -> bool {
        self.is_ok()
    }
}

/// A future that has ended cannot go on, so `Running` is a failure.
impl Outcome for Status {
    fn succeeded(self) -> bool {
        self == Self::Success
    }
}

/// A boxed future, until it ends or is cancelled.
struct Pending<F: ?Sized> {
    // Never locked. It makes a `Send` future `Sync`, as an ECS asks of a component.
    future: Option<Mutex<Pin<Box<F>>>>,
    poller: Poller,
}

impl<F: Future + ?Sized> Pending<F> {
    fn new(future: Pin<Box<F>>) -> Self {
        Self { future: Some(Mutex::new(future)), poller: Poller::default() }
    }

    fn tick(&mut self, succeeded: impl FnOnce(F::Output) -> bool) -> Status {
        let Some(future) = &mut self.future else {
            return Status::Failure;
        };
        let future = future.get_mut().unwrap_or_else(PoisonError::into_inner);
        let Poll::Ready(output) = self.poller.poll(|task| future.as_mut().poll(task)) else {
            return Status::Running;
        };
        self.future = None;
        succeeded(output).into()
    }
}

/// `Action` for a leaf whose one field is a [`Pending`].
macro_rules! action {
    ([$($generics:tt)*] $leaf:ty, $ctx:pat_param = $context:ty => $succeeded:expr) => {
        impl<C: ?Sized, $($generics)*> Action<$context> for $leaf {
            fn tick(&mut self, $ctx: &mut $context) -> Status {
                self.0.tick($succeeded)
            }

            fn halt(&mut self, _: &mut $context) {
                self.0.future = None;
            }

            fn wake(&self) -> Wake {
                self.0.poller.wake()
            }
        }
    };
}

macro_rules! leaves {
    ($(#[$plain_doc:meta])* $plain:ident, $(#[$storing_doc:meta])* $storing:ident $(: $send:ident)?) => {
        $(#[$plain_doc])*
        pub struct $plain(Pending<dyn Future<Output = bool> $(+ $send)?>);

        impl $plain {
            /// Boxes `future`. The leaf's first tick polls it.
            pub fn new(future: impl Future<Output: Outcome> $(+ $send)? + 'static) -> Self {
                Self(Pending::new(Box::pin(async { future.await.succeeded() })))
            }
        }

        impl fmt::Debug for $plain {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($plain)).finish_non_exhaustive()
            }
        }

        action!([] $plain, _ = C => |succeeded| succeeded);

        $(#[$storing_doc])*
        pub struct $storing<T, E>(Pending<dyn Future<Output = Result<T, E>> $(+ $send)?>);

        impl<T, E> $storing<T, E> {
            /// Boxes `future`. The leaf's first tick polls it.
            pub fn new(future: impl Future<Output = Result<T, E>> $(+ $send)? + 'static) -> Self {
                Self(Pending::new(Box::pin(future)))
            }
        }

        impl<T, E> fmt::Debug for $storing<T, E> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($storing)).finish_non_exhaustive()
            }
        }

        action!([T, E] $storing<T, E>, (_, value) = (&mut C, &mut T) => |output| {
            output.map(|ok| **value = ok).is_ok()
        });
        action!([T, E] $storing<T, E>, (_, value, error) = (&mut C, &mut T, &mut Option<E>) => |output| {
            **error = output.map(|ok| **value = ok).err();
            error.is_none()
        });
    };
}

leaves! {
    /// A leaf that polls a future on each tick, and ends with its [`Outcome`]. A halt drops the
    /// future, which cancels it.
    ///
    /// It costs one allocation as it starts and a dynamic call a tick; the rest of the tree pays
    /// nothing. The future outlives the tick, so it cannot borrow the context or a variable: hand
    /// it copies. A tree with such a leaf cannot be cloned or saved.
    ///
    /// ```
    /// use bt_runtime::future::Await;
    /// use bt_runtime::{Status, behavior_tree};
    ///
    /// async fn knock(door: u32) -> bool { door == 7 }
    ///
    /// behavior_tree! { struct Visit(door: &mut u32) { Await::new(knock(*door)) } }
    ///
    /// assert_eq!(Visit::new().tick(&mut 7), Status::Success);
    /// ```
    Await,
    /// An [`Await`] that keeps the future's `Result` in the tree's variables.
    ///
    /// `Ok` goes into the first port, and the leaf succeeds. `Err` leaves that port alone, and the
    /// leaf fails. An optional second port, an `Option<E>`, gets the error, or `None` after `Ok`.
    ///
    /// ```
    /// use bt_runtime::future::AwaitInto;
    /// use bt_runtime::{Status, behavior_tree};
    ///
    /// async fn price(item: &str) -> Result<u32, String> {
    ///     if item == "rope" { Ok(3) } else { Err(format!("no {item}")) }
    /// }
    ///
    /// behavior_tree! {
    ///     struct Shop {
    ///         let cost: u32;
    ///         let error: Option<String>;
    ///         sequence {
    ///             AwaitInto::<u32, String>::new(price("rope")) with (&mut cost),
    ///             AwaitInto::<u32, String>::new(price("lamp")) with (&mut cost, &mut error),
    ///         }
    ///     }
    /// }
    ///
    /// let mut shop = Shop::new();
    /// assert_eq!(shop.tick(), Status::Failure);
    /// assert_eq!(shop.blackboard().cost, 3);
    /// assert_eq!(shop.blackboard().error.as_deref(), Some("no lamp"));
    /// ```
    AwaitInto: Send
}

leaves! {
    /// An [`Await`] for a future that is not `Send`, such as a browser's. Its tree is not `Send`.
    LocalAwait,
    /// An [`AwaitInto`] for a future that is not `Send`. Its tree is not `Send`.
    LocalAwaitInto
}
