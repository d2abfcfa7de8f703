//! What each node does in a tick.

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::{Action, Random};

use super::{Reference, Run, Timer, Variables};
use crate::forest::{Effect, Kind, LeafKind, Number, Order, Test};
use crate::nodes::{Leaf, Nap};
use crate::play::Report;
use crate::world::{HALF_SECOND, World};

fn timer(id: usize, halves: Number, world: &mut World) -> Timer {
    let span = halves.map_or_else(|| world.span(id), |halves| HALF_SECOND * halves);
    Timer { since: world.now, span }
}

fn success_or_running(done: bool) -> Status {
    if done { Success } else { Running }
}

impl Reference<'_> {
    pub(super) fn tick_node(&mut self, id: usize, world: &mut World) -> Status {
        let fresh = !self.is_running(id);
        if fresh {
            self.runs[id] = Some(Run::default());
            self.reports.0.push((id, Report::Start));
        }
        let status = if self.children(id).is_empty() {
            self.tick_childless(id, fresh, world)
        } else {
            self.tick_parent(id, fresh, world)
        };
        if status != Running {
            self.halt_children(id, world);
            self.runs[id] = None;
        }
        self.reports.0.push((id, Report::Result(status)));
        status
    }

    pub(super) fn test(&mut self, id: usize, test: Test, world: &mut World) -> bool {
        let Variables { a, b } = *self.scope(id);
        match test {
            Test::Scripted => world.check(id),
            Test::VariableIsEven => world.is_even(id, a ^ b),
        }
    }

    fn tick_childless(&mut self, id: usize, fresh: bool, world: &mut World) -> Status {
        match self.plan.nodes[id].kind {
            Kind::Leaf(kind, argument) => {
                if fresh {
                    let parts = world.build(id, self.argument(id, argument));
                    self.halt_other_arms(id, world);
                    match kind {
                        LeafKind::Nap => self.run(id).nap = Some(Nap::new(parts)),
                        LeafKind::Exclusive => self.run(id).leaf = Some(Leaf::new(parts).taking_over()),
                        _ => self.run(id).leaf = Some(Leaf::new(parts)),
                    }
                    if kind == LeafKind::Exclusive || (kind == LeafKind::Ported && id.is_multiple_of(2)) {
                        self.displace(id, world);
                    }
                }
                self.tick_leaf(id, kind, fresh, world)
            }
            Kind::Condition(test) => self.test(id, test, world).into(),
            Kind::WaitUntil(test) => success_or_running(self.test(id, test, world)),
            Kind::Action(Effect::Increment) => {
                self.scope(id).a = self.scope(id).a.wrapping_add(1);
                Success
            }
            Kind::Action(Effect::Bool | Effect::Result) => world.check(id).into(),
            Kind::Action(Effect::Status) => world.act(id),
            Kind::Success => Success,
            Kind::Failure => Failure,
            Kind::Running => Running,
            Kind::Wait(halves) => {
                let timer = self.run(id).timer.get_or_insert_with(|| timer(id, halves, world));
                success_or_running(timer.is_over(world))
            }
            Kind::Chance(quarters) => {
                let p = quarters.map_or_else(|| world.probability(id).into(), |quarters| f64::from(quarters) / 4.0);
                (f64::from(world.random_u32() >> 8) / f64::from(1 << 24) < p).into()
            }
            ref kind => unreachable!("{kind:?} has children"),
        }
    }

    fn tick_leaf(&mut self, id: usize, kind: LeafKind, fresh: bool, world: &mut World) -> Status {
        fn step<C>(leaf: Option<&mut impl Action<C>>, fresh: bool, ctx: &mut C) -> Status {
            let leaf = leaf.unwrap();
            if fresh {
                leaf.start(ctx);
            }
            leaf.tick(ctx)
        }
        let Variables { a, mut b } = *self.scope(id);
        let status = match kind {
            LeafKind::Nap => step(self.run(id).nap.as_mut(), fresh, world),
            LeafKind::Ported => step(self.run(id).leaf.as_mut(), fresh, &mut (world, &a, &mut b)),
            _ => step(self.run(id).leaf.as_mut(), fresh, world),
        };
        self.scope(id).b = b;
        status
    }

    /// Halts what runs later in each reactive list above an exclusive leaf.
    fn displace(&mut self, mut id: usize, world: &mut World) {
        while let Some(parent) = self.plan.nodes[id].parent {
            if let Kind::List { order: Order::Reactive, .. } = self.plan.nodes[parent].kind {
                self.halt_siblings(id, world);
            }
            id = parent;
        }
    }

    pub(super) fn halt_siblings(&mut self, id: usize, world: &mut World) {
        for &sibling in self.children(self.plan.nodes[id].parent.unwrap()) {
            if sibling != id {
                self.halt_node(sibling, world);
            }
        }
    }

    fn tick_parent(&mut self, id: usize, fresh: bool, world: &mut World) -> Status {
        let count = self.children(id).len();
        match self.plan.nodes[id].kind {
            Kind::List { sequence, order } => self.tick_list(id, sequence.into(), order, fresh, world),
            Kind::PersistentSequence => {
                while let Some(&child) = self.children(id).get(self.memory[id].position) {
                    match self.tick_node(child, world) {
                        Success => self.memory[id].position += 1,
                        stopped => return stopped,
                    }
                }
                self.memory[id].position = 0;
                Success
            }
            Kind::Each => {
                for &child in self.children(id) {
                    if self.tick_unfinished(id, child, world) == Running {
                        return Running;
                    }
                }
                (self.tally(id, Failure) == 0).into()
            }
            Kind::Parallel { success, failure } => {
                let success = success.unwrap_or(count);
                for &child in self.children(id) {
                    self.tick_unfinished(id, child, world);
                    let failed = self.tally(id, Failure);
                    if self.tally(id, Success) >= success {
                        return Success;
                    } else if failure.is_some_and(|limit| failed >= limit) || count - failed < success {
                        return Failure;
                    }
                }
                Running
            }
            Kind::ParallelEach { success } => {
                for &child in self.children(id) {
                    self.tick_unfinished(id, child, world);
                }
                if self.run(id).results.len() < count {
                    return Running;
                }
                (self.tally(id, Success) >= success.unwrap_or(count)).into()
            }
            Kind::Random { .. }
            | Kind::Utility { .. }
            | Kind::If { .. }
            | Kind::IfLet { .. }
            | Kind::Match { .. }
            | Kind::Events { .. } => self.tick_choice(id, fresh, world),
            Kind::Custom(kind) => self.tick_control(id, kind, fresh, world),
            _ => self.tick_decorator(id, fresh, world),
        }
    }

    fn tick_unfinished(&mut self, id: usize, child: usize, world: &mut World) -> Status {
        if let Some(&status) = self.run(id).results.get(&child) {
            return status;
        }
        let status = self.tick_node(child, world);
        if status != Running {
            self.run(id).results.insert(child, status);
        }
        status
    }

    fn tally(&mut self, id: usize, status: Status) -> usize {
        self.run(id).results.values().filter(|&&result| result == status).count()
    }

    fn tick_list(&mut self, id: usize, goes_on: Status, order: Order, fresh: bool, world: &mut World) -> Status {
        if fresh {
            let mut children = self.children(id).to_vec();
            if order == Order::Shuffled {
                for last in (1..children.len()).rev() {
                    children.swap(last, super::choose::draw_below(last + 1, world));
                }
            }
            self.run(id).order = children;
        }
        if order == Order::Reactive {
            self.run(id).results.clear();
        }
        for child in self.run(id).order.clone() {
            let status = self.tick_unfinished(id, child, world);
            if status != goes_on {
                self.halt_siblings(child, world);
                return status;
            }
        }
        goes_on
    }

    fn tick_decorator(&mut self, id: usize, fresh: bool, world: &mut World) -> Status {
        let (kind, child) = (&self.plan.nodes[id].kind, id + 1);
        if let Some(status) = self.before_child(id, fresh, world) {
            return status;
        }
        match (kind, self.tick_node(child, world)) {
            (_, Running) => Running,
            (Kind::Invert, status) => (status == Failure).into(),
            (Kind::ForceSuccess, _) => Success,
            (Kind::ForceFailure, _) => Failure,
            (Kind::Repeat(_), Success) | (Kind::Retry(_), Failure) | (Kind::Loop(_), _) => {
                let left = &mut self.run(id).passes_left;
                *left = left.map(|left| left - 1);
                self.out_of_passes(id).unwrap_or(Running)
            }
            (&Kind::Cooldown(halves), Success) => {
                self.memory[id].cooldown = Some(timer(id, halves, world));
                Success
            }
            (Kind::Once, status) => *self.memory[id].result.insert(status),
            (Kind::Finally, status) => {
                self.finally(id, world);
                status
            }
            (Kind::Subtree { output: true, .. }, status) => {
                self.scope(id).a = self.scope(child).b;
                status
            }
            (_, status) => status,
        }
    }

    /// A decorator's result, if it has one without ticking its child.
    fn before_child(&mut self, id: usize, fresh: bool, world: &mut World) -> Option<Status> {
        match self.plan.nodes[id].kind {
            Kind::Repeat(Some(count)) | Kind::Retry(Some(count)) | Kind::Loop(Some(count)) if fresh => {
                self.run(id).passes_left = Some(count.unwrap_or_else(|| world.count(id)));
                self.out_of_passes(id)
            }
            Kind::Timeout(halves) if fresh => {
                self.run(id).timer = Some(timer(id, halves, world));
                None
            }
            Kind::Timeout(_) => self.run(id).timer?.is_over(world).then_some(Failure),
            Kind::Cooldown(_) if fresh => (!self.memory[id].cooldown?.is_over(world)).then_some(Failure),
            Kind::Once => self.memory[id].result,
            Kind::Subtree { input, .. } if fresh => {
                if let Some(input) = input {
                    self.scope(id + 1).a = self.argument(id, input);
                }
                self.halt_other_arms(id, world);
                None
            }
            _ => None,
        }
    }

    fn out_of_passes(&mut self, id: usize) -> Option<Status> {
        let is_retry = matches!(self.plan.nodes[id].kind, Kind::Retry(_));
        (self.run(id).passes_left == Some(0)).then_some((!is_retry).into())
    }
}
