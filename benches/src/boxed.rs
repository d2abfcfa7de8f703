//! The classic design: a heap object for each node, and a virtual call for each visit.
//!
//! It is given every advantage that the design allows: typed variables `V`, closures compiled into
//! their nodes, and no allocation once the tree is built.

use std::time::Duration;

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::{Action, Clock};

use crate::Contestant;
use crate::ledger::Context;

pub(crate) trait Node<C, V> {
    fn tick(&mut self, ctx: &mut C, variables: &mut V) -> Status;
    /// Called only on a node that is running.
    fn halt(&mut self, _: &mut C) {}
}

pub(crate) type Boxed<C, V = ()> = Box<dyn Node<C, V>>;

pub(crate) fn contestant<C: Context, V: Default + 'static>(build: fn() -> Boxed<C, V>) -> Contestant {
    Contestant::new(
        "Box<dyn Node>",
        move || (build(), V::default()),
        |(root, variables), ctx| root.tick(ctx, variables),
    )
}

struct Instant<F>(F);

impl<C, V, F: Fn(&mut C, &mut V) -> bool> Node<C, V> for Instant<F> {
    fn tick(&mut self, ctx: &mut C, variables: &mut V) -> Status {
        (self.0)(ctx, variables).into()
    }
}

/// A condition, or an action that ends at once.
pub(crate) fn instant<C, V>(work: impl Fn(&mut C, &mut V) -> bool + 'static) -> Boxed<C, V> {
    Box::new(Instant(work))
}

struct Leaf<F, A>(F, Option<A>);

impl<C, V, F: Fn(&C, &V) -> A, A: Action<C>> Node<C, V> for Leaf<F, A> {
    fn tick(&mut self, ctx: &mut C, variables: &mut V) -> Status {
        let action = self.1.get_or_insert_with(|| {
            let mut action = (self.0)(ctx, variables);
            action.start(ctx);
            action
        });
        let status = action.tick(ctx);
        if status != Running {
            self.1 = None;
        }
        status
    }

    fn halt(&mut self, ctx: &mut C) {
        if let Some(mut action) = self.1.take() {
            action.halt(ctx);
        }
    }
}

pub(crate) fn leaf<C, V, A: Action<C> + 'static>(make: impl Fn(&C, &V) -> A + 'static) -> Boxed<C, V> {
    Box::new(Leaf(make, None))
}

/// A sequence if `ALL`, else a selector.
struct List<C, V, const ALL: bool, const REACTIVE: bool> {
    children: Box<[Boxed<C, V>]>,
    /// Zero when idle: the first child can displace nothing, so it need not be told apart.
    current: usize,
}

impl<C, V, const ALL: bool, const REACTIVE: bool> Node<C, V> for List<C, V, ALL, REACTIVE> {
    fn tick(&mut self, ctx: &mut C, variables: &mut V) -> Status {
        let first = if REACTIVE { 0 } else { self.current };
        for index in first..self.children.len() {
            let status = self.children[index].tick(ctx, variables);
            if status != ALL.into() {
                if REACTIVE && index < self.current {
                    self.children[self.current].halt(ctx);
                }
                self.current = if status == Running { index } else { 0 };
                return status;
            }
        }
        self.current = 0;
        ALL.into()
    }

    fn halt(&mut self, ctx: &mut C) {
        self.children[std::mem::take(&mut self.current)].halt(ctx);
    }
}

macro_rules! lists {
    ($($name:ident: $all:literal, $reactive:literal;)*) => {$(
        pub(crate) fn $name<C: 'static, V: 'static>(children: impl IntoIterator<Item = Boxed<C, V>>) -> Boxed<C, V> {
            Box::new(List::<C, V, $all, $reactive> { children: children.into_iter().collect(), current: 0 })
        }
    )*};
}

lists! {
    sequence: true, false;
    selector: false, false;
    reactive_sequence: true, true;
    reactive_selector: false, true;
}

/// Succeeds when all children have, and fails when one does.
struct Parallel<C, V> {
    children: Box<[Boxed<C, V>]>,
    started: u32,
    finished: u32,
}

impl<C, V> Node<C, V> for Parallel<C, V> {
    fn tick(&mut self, ctx: &mut C, variables: &mut V) -> Status {
        for index in 0..self.children.len() {
            if self.finished & 1 << index == 0 {
                self.started |= 1 << index;
                let status = self.children[index].tick(ctx, variables);
                self.finished |= u32::from(status != Running) << index;
                if status == Failure {
                    self.halt(ctx);
                    return Failure;
                }
            }
        }
        if self.finished != self.started {
            return Running;
        }
        (self.started, self.finished) = (0, 0);
        Success
    }

    fn halt(&mut self, ctx: &mut C) {
        for (index, child) in self.children.iter_mut().enumerate() {
            if self.started & !self.finished & 1 << index != 0 {
                child.halt(ctx);
            }
        }
        (self.started, self.finished) = (0, 0);
    }
}

pub(crate) fn parallel<C: 'static, V: 'static>(children: [Boxed<C, V>; 2]) -> Boxed<C, V> {
    Box::new(Parallel { children: children.into(), started: 0, finished: 0 })
}

struct Invert<C, V>(Boxed<C, V>);

impl<C, V> Node<C, V> for Invert<C, V> {
    fn tick(&mut self, ctx: &mut C, variables: &mut V) -> Status {
        match self.0.tick(ctx, variables) {
            Success => Failure,
            Failure => Success,
            Running => Running,
        }
    }

    fn halt(&mut self, ctx: &mut C) {
        self.0.halt(ctx);
    }
}

pub(crate) fn invert<C: 'static, V: 'static>(child: Boxed<C, V>) -> Boxed<C, V> {
    Box::new(Invert(child))
}

struct Retry<C, V> {
    child: Boxed<C, V>,
    limit: u8,
    failures: u8,
    child_runs: bool,
}

impl<C, V> Node<C, V> for Retry<C, V> {
    fn tick(&mut self, ctx: &mut C, variables: &mut V) -> Status {
        let status = self.child.tick(ctx, variables);
        self.child_runs = status == Running;
        self.failures += u8::from(status == Failure);
        if status != Success && self.failures < self.limit {
            return Running;
        }
        self.failures = 0;
        status
    }

    fn halt(&mut self, ctx: &mut C) {
        self.failures = 0;
        if std::mem::take(&mut self.child_runs) {
            self.child.halt(ctx);
        }
    }
}

pub(crate) fn retry<C: 'static, V: 'static>(limit: u8, child: Boxed<C, V>) -> Boxed<C, V> {
    Box::new(Retry { child, limit, failures: 0, child_runs: false })
}

struct Wait(Duration);

impl<C: Clock> Action<C> for Wait {
    fn tick(&mut self, ctx: &mut C) -> Status {
        if ctx.now() >= self.0 { Success } else { Running }
    }
}

pub(crate) fn wait<C: Clock, V>(span: Duration) -> Boxed<C, V> {
    leaf(move |ctx: &C, _| Wait(ctx.now() + span))
}

struct Timeout<C, V> {
    child: Boxed<C, V>,
    span: Duration,
    deadline: Option<Duration>,
}

impl<C: Clock, V> Node<C, V> for Timeout<C, V> {
    fn tick(&mut self, ctx: &mut C, variables: &mut V) -> Status {
        if ctx.now() >= *self.deadline.get_or_insert_with(|| ctx.now() + self.span) {
            self.halt(ctx);
            return Failure;
        }
        let status = self.child.tick(ctx, variables);
        if status != Running {
            self.deadline = None;
        }
        status
    }

    fn halt(&mut self, ctx: &mut C) {
        self.deadline = None;
        self.child.halt(ctx);
    }
}

/// `span` is more than zero.
pub(crate) fn timeout<C: Clock + 'static, V: 'static>(span: Duration, child: Boxed<C, V>) -> Boxed<C, V> {
    Box::new(Timeout { child, span, deadline: None })
}

struct Cooldown<C, V> {
    child: Boxed<C, V>,
    span: Duration,
    ready: Duration,
}

impl<C: Clock, V> Node<C, V> for Cooldown<C, V> {
    fn tick(&mut self, ctx: &mut C, variables: &mut V) -> Status {
        if ctx.now() < self.ready {
            return Failure;
        }
        let status = self.child.tick(ctx, variables);
        if status == Success {
            self.ready = ctx.now() + self.span;
        }
        status
    }

    fn halt(&mut self, ctx: &mut C) {
        self.child.halt(ctx);
    }
}

pub(crate) fn cooldown<C: Clock + 'static, V: 'static>(span: Duration, child: Boxed<C, V>) -> Boxed<C, V> {
    Box::new(Cooldown { child, span, ready: Duration::ZERO })
}
