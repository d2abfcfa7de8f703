//! Drives a compiled tree or the reference through a seeded run.

use std::fmt::Debug;

use bt_runtime::inspect::{Node, Observer};
use bt_runtime::{Rejected, Status, Wake};

use crate::forest::{self, Dice, Plan};
use crate::world::{Call, Event, HALF_SECOND, World};

pub(crate) const STEPS: usize = 120;

/// The subtree node that owns it, and `name=value`.
pub(crate) type Variable = (Option<usize>, String);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Report {
    Start,
    Result(Status),
    Halt,
}

#[derive(Debug, Default)]
pub(crate) struct Reports(pub(crate) Vec<(usize, Report)>);

impl Observer for Reports {
    fn start(&mut self, node: Node<'_>) {
        self.0.push((node.id as usize, Report::Start));
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        self.0.push((node.id as usize, Report::Result(status)));
    }

    fn halt(&mut self, node: Node<'_>) {
        self.0.push((node.id as usize, Report::Halt));
    }
}

/// What a compiled tree and the reference can both do. With `reports`, a call is observed.
pub(crate) trait Machine {
    fn tick(&mut self, world: &mut World, reports: Option<&mut Reports>) -> Status;
    fn halt(&mut self, world: &mut World, reports: Option<&mut Reports>);
    fn reset(&mut self, world: &mut World);
    fn send(
        &mut self,
        event: Event,
        world: &mut World,
        reports: Option<&mut Reports>,
    ) -> Result<Option<Event>, Rejected<Event>>;
    fn cancel_event(&mut self, world: &mut World) -> Option<Event>;
    fn event(&self) -> Option<Event>;
    fn set_variable(&mut self, value: u32);
    fn status(&self) -> Option<Status>;
    fn wake(&self) -> Wake;
    fn running(&self) -> Vec<usize>;
    fn variables(&self) -> Vec<Variable>;
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Tick,
    Halt,
    Reset,
    Send(Event),
    CancelEvent,
    SetVariable(u32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Nothing,
    Status(Status),
    Sent(Result<Option<Event>, Rejected<Event>>),
    Cancelled(Option<Event>),
}

/// One step, and all that can be seen of the tree after it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Frame {
    pub(crate) step: Step,
    pub(crate) answer: Answer,
    pub(crate) calls: Vec<Call>,
    pub(crate) status: Option<Status>,
    pub(crate) event: Option<Event>,
    pub(crate) running: Vec<usize>,
    pub(crate) variables: Vec<Variable>,
}

pub(crate) struct Player {
    pub(crate) world: World,
    dice: Dice,
    has_events: bool,
}

impl Player {
    pub(crate) fn new(plan: &Plan, seed: u64) -> Self {
        Self { world: World::new(plan, seed), dice: Dice::new(seed, u64::MAX - 1), has_events: plan.has_events() }
    }

    /// Moves the clock, now and then backwards, and draws what to do.
    pub(crate) fn next_step(&mut self) -> Step {
        if self.dice.one_in(25) {
            self.world.now -= HALF_SECOND * 3;
        }
        self.world.now += HALF_SECOND * self.dice.below(3);
        match self.dice.below(100) {
            0..=3 => Step::Halt,
            4 => Step::Reset,
            5 | 6 => Step::SetVariable(self.dice.below(10)),
            7..=22 if self.has_events => {
                let hit = Event::Hit(self.dice.below(6));
                Step::Send(self.dice.pick(&[hit, hit, hit, Event::Alarm, Event::Noise]))
            }
            23 | 24 if self.has_events => Step::CancelEvent,
            _ => Step::Tick,
        }
    }

    pub(crate) fn take(&mut self, step: Step, machine: &mut dyn Machine, reports: Option<&mut Reports>) -> Frame {
        let world = &mut self.world;
        let mut answer = Answer::Nothing;
        match step {
            Step::Tick => answer = Answer::Status(machine.tick(world, reports)),
            Step::Halt => machine.halt(world, reports),
            Step::Reset => machine.reset(world),
            Step::Send(event) => answer = Answer::Sent(machine.send(event, world, reports)),
            Step::CancelEvent => answer = Answer::Cancelled(machine.cancel_event(world)),
            Step::SetVariable(value) => machine.set_variable(value),
        }
        self.frame(step, answer, machine)
    }

    pub(crate) fn advance(&mut self, machine: &mut dyn Machine, reports: Option<&mut Reports>) -> Frame {
        let step = self.next_step();
        self.take(step, machine, reports)
    }

    pub(crate) fn frame(&mut self, step: Step, answer: Answer, machine: &dyn Machine) -> Frame {
        Frame {
            step,
            answer,
            calls: std::mem::take(&mut self.world.calls),
            status: machine.status(),
            event: machine.event(),
            running: machine.running(),
            variables: machine.variables(),
        }
    }
}

/// Says where a run is, so that a failure can be read and repeated.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) seed: u64,
    pub(crate) step: usize,
}

impl Place<'_> {
    #[track_caller]
    pub(crate) fn require(self, holds: bool, what: impl FnOnce() -> String) {
        let Self { plan, seed, step } = self;
        assert!(holds, "{}\nin world {seed}, at step {step}: {}", forest::source(plan), what());
    }

    #[track_caller]
    pub(crate) fn same<T: PartialEq + Debug>(self, got: &T, expected: &T) {
        self.require(got == expected, || format!("\n     got {got:?}\nexpected {expected:?}"));
    }
}
