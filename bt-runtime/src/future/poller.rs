//! How a task's waker gets from the runner to the leaves.
//!
//! It is lent through a thread-local for the length of a tick, so contexts, subtrees and the
//! generated code need know nothing of it.

use core::cell::Cell;
use core::task::{Context, Waker};

use crate::Wake;

std::thread_local! {
    static LENT: Cell<Loan> = const { Cell::new(Loan::Nothing) };
}

/// What a runner is doing on this thread.
pub(super) enum Loan {
    Nothing,
    /// It is ticking its tree, for the task with this waker.
    Tick(Waker),
    /// It is asking its tree how long to sleep.
    Wake,
}

impl Loan {
    /// Makes this the thread's loan while `call` runs, and shows `call` the one that it hides.
    pub(super) fn during<R>(self, call: impl FnOnce(&Self) -> R) -> R {
        struct Restore(Loan);

        impl Drop for Restore {
            fn drop(&mut self) {
                let _ = LENT.try_with(|lent| lent.set(core::mem::replace(&mut self.0, Loan::Nothing)));
            }
        }

        let hidden = LENT.try_with(|lent| lent.replace(self));
        let restore = Restore(hidden.unwrap_or(Self::Nothing));
        call(&restore.0)
    }
}

/// Lets a leaf of your own poll something, with no box: a channel or a socket in the context, say.
///
/// ```
/// use bt_runtime::future::Poller;
/// use bt_runtime::{Action, Status, Wake};
/// use std::task::Poll;
/// # struct Inbox;
/// # impl Inbox { fn poll_recv(&mut self, _: &mut std::task::Context<'_>) -> Poll<Option<u32>> { Poll::Ready(Some(7)) } }
///
/// struct Robot { orders: Inbox, order: Option<u32> }
///
/// #[derive(Default)]
/// struct NextOrder(Poller);
///
/// impl Action<Robot> for NextOrder {
///     fn tick(&mut self, robot: &mut Robot) -> Status {
///         let Poll::Ready(order) = self.0.poll(|task| robot.orders.poll_recv(task)) else {
///             return Status::Running;
///         };
///         robot.order = order;
///         order.is_some().into()
///     }
///
///     fn wake(&self) -> Wake { self.0.wake() }
/// }
/// # assert_eq!(NextOrder::default().tick(&mut Robot { orders: Inbox, order: None }), Status::Success);
/// ```
#[derive(Debug, Default)]
pub struct Poller {
    wakes_a_task: bool,
}

impl Poller {
    /// Calls `poll` with the waker of the task that awaits the tree, or, in a plain tick, with one
    /// that does nothing.
    pub fn poll<R>(&mut self, poll: impl FnOnce(&mut Context<'_>) -> R) -> R {
        Loan::Nothing.during(|loan| {
            self.wakes_a_task = matches!(loan, Loan::Tick(_));
            poll(&mut Context::from_waker(match loan {
                Loan::Tick(waker) => waker,
                Loan::Nothing | Loan::Wake => Waker::noop(),
            }))
        })
    }

    /// The answer for [`Action::wake`](crate::Action::wake): `OnEvent` to a runner, which the waker
    /// will wake, and `Now` to anyone else, whom nothing would.
    #[must_use]
    pub fn wake(&self) -> Wake {
        if self.wakes_a_task && Loan::Nothing.during(|loan| matches!(loan, Loan::Wake)) {
            Wake::OnEvent
        } else {
            Wake::Now
        }
    }
}
