//! The language as a plain walk over the tree, with a record for each node.
//!
//! It shares nothing with the macro or with the runtime's helpers, and is written to be read.

mod choose;
mod custom;
mod tick;

use std::collections::BTreeMap;
use std::time::Duration;

use bt_runtime::{Action, Rejected, Status, Wake};

use crate::forest::{Argument, Kind, LeafKind, Order, Plan};
use crate::nodes::{Leaf, Nap};
use crate::play::{Machine, Report, Reports, Variable};
use crate::world::{Event, World};
use custom::AnyControl;

#[derive(Clone, Copy)]
struct Timer {
    since: Duration,
    span: Duration,
}

impl Timer {
    fn is_over(self, world: &World) -> bool {
        world.now.saturating_sub(self.since) >= self.span
    }
}

/// What a node holds from its start to its end.
#[derive(Default)]
struct Run {
    leaf: Option<Leaf>,
    nap: Option<Nap>,
    timer: Option<Timer>,
    /// The children in the order that they run, or the one that was chosen.
    order: Vec<usize>,
    /// The results of the children that have finished.
    results: BTreeMap<usize, Status>,
    passes_left: Option<u32>,
    bound: u32,
}

/// What a node holds between runs.
#[derive(Default)]
struct Memory {
    cooldown: Option<Timer>,
    result: Option<Status>,
    position: usize,
    control: Option<AnyControl>,
}

#[derive(Clone, Copy)]
struct Variables {
    a: u32,
    b: u32,
}

const INITIAL: Variables = Variables { a: 1, b: 0 };

#[derive(Clone, Copy)]
struct Current {
    event: Event,
    priority: i32,
    root: usize,
}

pub(crate) struct Reference<'a> {
    plan: &'a Plan,
    runs: Vec<Option<Run>>,
    memory: Vec<Memory>,
    variables: BTreeMap<Option<usize>, Variables>,
    current: Option<Current>,
    status: Option<Status>,
    reports: Reports,
}

impl<'a> Reference<'a> {
    pub(crate) fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            runs: plan.nodes.iter().map(|_| None).collect(),
            memory: plan.nodes.iter().map(|_| Memory::default()).collect(),
            variables: plan.nodes.iter().map(|node| (node.scope, INITIAL)).collect(),
            current: None,
            status: None,
            reports: Reports::default(),
        }
    }

    fn children(&self, id: usize) -> &'a [usize] {
        &self.plan.nodes[id].children
    }

    fn is_running(&self, id: usize) -> bool {
        self.runs[id].is_some()
    }

    fn run(&mut self, id: usize) -> &mut Run {
        self.runs[id].as_mut().expect("the node is running")
    }

    /// The variables that the node's expressions see.
    fn scope(&mut self, id: usize) -> &mut Variables {
        self.variables.get_mut(&self.plan.nodes[id].scope).unwrap()
    }

    fn argument(&mut self, id: usize, argument: Argument) -> u32 {
        match (argument, self.event()) {
            (Argument::Literal(value), _) => value,
            (Argument::Variable, _) => self.scope(id).a,
            (Argument::Bound, _) => self.run(self.plan.nodes[id].parent.unwrap()).bound,
            (Argument::Damage, Some(Event::Hit(damage))) => damage,
            (Argument::Damage, _) => unreachable!("only the root of a hit reads its damage"),
        }
    }

    fn halt_children(&mut self, id: usize, world: &mut World) {
        for &child in self.children(id) {
            self.halt_node(child, world);
        }
    }

    fn halt_node(&mut self, id: usize, world: &mut World) {
        let Some(run) = self.runs[id].take() else {
            return;
        };
        self.halt_children(id, world);
        match self.plan.nodes[id].kind {
            Kind::Leaf(LeafKind::Nap, _) => run.nap.unwrap().halt(world),
            Kind::Leaf(LeafKind::Ported, _) => {
                let Variables { a, b } = self.scope(id);
                run.leaf.unwrap().halt(&mut (world, &*a, b));
            }
            Kind::Leaf(..) => run.leaf.unwrap().halt(world),
            Kind::Finally => self.finally(id, world),
            Kind::Custom(_) => self.halt_control(id, world),
            _ => {}
        }
        self.reports.0.push((id, Report::Halt));
    }

    fn finally(&mut self, id: usize, world: &mut World) {
        let variables = self.scope(id);
        variables.b = world.note(id, variables.b);
    }

    fn forget(&mut self, id: usize) {
        self.memory[id] = Memory::default();
        if let Some(variables) = self.variables.get_mut(&Some(id)) {
            *variables = INITIAL;
        }
        for &child in self.children(id) {
            self.forget(child);
        }
    }

    fn wake_of(&self, id: usize) -> Wake {
        let Some(run) = &self.runs[id] else {
            return Wake::Now;
        };
        let running = self.children(id).iter().filter(|&&child| self.is_running(child));
        let below = running.map(|&child| self.wake_of(child)).min();
        let timer = run.timer.map(|timer| match timer.span {
            Duration::ZERO => Wake::At(Duration::ZERO),
            span => Wake::At(timer.since + span),
        });
        match &self.plan.nodes[id].kind {
            Kind::Running => Wake::OnEvent,
            Kind::Leaf(LeafKind::Nap, _) => run.nap.as_ref().unwrap().wake(),
            Kind::Wait(_) => timer.unwrap(),
            Kind::Timeout(_) => timer.min(below).unwrap(),
            Kind::Custom(_) => self.control_wake(id, below.unwrap_or(Wake::OnEvent)),
            Kind::List { order: Order::Reactive, .. } if !self.is_running(id + 1) => Wake::Now,
            kind if kind.is_reactive_choice() => Wake::Now,
            _ => below.unwrap_or(Wake::Now),
        }
    }

    fn interrupt(&mut self, world: &mut World, reports: Option<&mut Reports>) -> Option<Event> {
        self.halt_node(0, world);
        self.hand_over(reports);
        self.status = None;
        self.current.take().map(|current| current.event)
    }

    fn hand_over(&mut self, reports: Option<&mut Reports>) {
        let heard = std::mem::take(&mut self.reports);
        if let Some(reports) = reports {
            *reports = heard;
        }
    }
}

impl Machine for Reference<'_> {
    fn tick(&mut self, world: &mut World, reports: Option<&mut Reports>) -> Status {
        let status = self.tick_node(0, world);
        if status != Status::Running {
            self.current = None;
        }
        self.hand_over(reports);
        *self.status.insert(status)
    }

    fn halt(&mut self, world: &mut World, reports: Option<&mut Reports>) {
        self.interrupt(world, reports);
    }

    fn reset(&mut self, world: &mut World) {
        self.interrupt(world, None);
        *self = Self::new(self.plan);
    }

    fn send(
        &mut self,
        event: Event,
        world: &mut World,
        reports: Option<&mut Reports>,
    ) -> Result<Option<Event>, Rejected<Event>> {
        let (arm, priority) = match event {
            Event::Hit(damage) if damage > 1 => (1, damage.cast_signed()),
            Event::Alarm => (2, 3),
            Event::Hit(_) => (3, 0),
            Event::Noise => return Err(Rejected::Unmatched(event)),
        };
        if self.current.is_some_and(|current| current.priority >= priority) {
            return Err(Rejected::Busy(event));
        }
        let displaced = self.interrupt(world, reports);
        self.current = Some(Current { event, priority, root: self.children(0)[arm] });
        Ok(displaced)
    }

    fn cancel_event(&mut self, world: &mut World) -> Option<Event> {
        self.current?;
        self.interrupt(world, None)
    }

    fn event(&self) -> Option<Event> {
        self.current.map(|current| current.event)
    }

    fn set_variable(&mut self, value: u32) {
        self.scope(0).a = value;
    }

    fn status(&self) -> Option<Status> {
        self.status
    }

    fn wake(&self) -> Wake {
        self.wake_of(0)
    }

    fn running(&self) -> Vec<usize> {
        let is_tip =
            |&id: &usize| self.is_running(id) && !self.children(id).iter().any(|&child| self.is_running(child));
        (0..self.runs.len()).filter(is_tip).collect()
    }

    fn variables(&self) -> Vec<Variable> {
        let both = |(&scope, &Variables { a, b })| [(scope, format!("a={a}")), (scope, format!("b={b}"))];
        self.variables.iter().flat_map(both).collect()
    }
}
