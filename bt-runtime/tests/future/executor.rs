//! An executor that polls only when woken, and jumps to the next alarm when nothing is.

use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use bt_runtime::Clock;

#[derive(Default)]
pub(crate) struct State {
    pub(crate) now: Duration,
    /// A runner ticks once a poll.
    pub(crate) polls: u32,
    pub(crate) log: Vec<&'static str>,
    timers: u32,
    alarms: Vec<(Duration, u32, Waker)>,
}

#[derive(Clone, Default)]
pub(crate) struct World(Arc<Mutex<State>>);

impl Clock for World {
    fn now(&self) -> Duration {
        self.state().now
    }
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl World {
    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub(crate) fn note(&self, entry: &'static str) {
        self.state().log.push(entry);
    }

    pub(crate) fn sleep(&self, span: Duration) -> Sleep {
        let mut state = self.state();
        state.timers += 1;
        Sleep { world: self.clone(), id: state.timers, until: state.now + span }
    }

    pub(crate) fn timer(&self) -> impl Fn(Duration) -> Sleep + use<> {
        let world = self.clone();
        move |span| world.sleep(span)
    }

    /// The future's output, or `None` once it is asleep with nothing left to wake it.
    pub(crate) fn block_on<F: Future>(&self, future: F) -> Option<F::Output> {
        let mut future = pin!(future);
        loop {
            // A new waker each time, so that holding on to an old one is a hang.
            let woken = Arc::new(Woken(AtomicBool::new(false)));
            let waker = Waker::from(Arc::clone(&woken));
            self.state().polls += 1;
            assert!(self.state().polls < 1000, "a busy loop");
            if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
                return Some(output);
            }
            while !woken.0.load(Ordering::Relaxed) {
                let mut state = self.state();
                state.alarms.sort_by_key(|alarm| std::cmp::Reverse(alarm.0));
                let (time, _, waker) = state.alarms.pop()?;
                state.now = time;
                waker.wake();
            }
        }
    }
}

/// Logs "cancelled" if it is dropped early.
pub(crate) struct Sleep {
    world: World,
    id: u32,
    until: Duration,
}

impl Future for Sleep {
    type Output = ();

    fn poll(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<()> {
        let mut state = self.world.state();
        if state.now >= self.until {
            return Poll::Ready(());
        }
        state.alarms.push((self.until, self.id, task.waker().clone()));
        Poll::Pending
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        let mut state = self.world.state();
        state.alarms.retain(|alarm| alarm.1 != self.id);
        if state.now < self.until {
            state.log.push("cancelled");
        }
    }
}
