//! Walks a plan from its last node to its first, so that each knows where its results lead.

use bt_runtime::Status::{self, Failure, Success};

use super::{Exits, Instruction, Program, Resume, Target, Timers, rescan};
use crate::erased::{Placement, Site};
use crate::plan::{Op, Plan, Work};
use crate::run::{FAILED, IDLE, Machine, SUCCEEDED};

pub(crate) fn assemble<C: ?Sized>(plan: &Plan<C>, timers: Option<&Timers<C>>, observed: bool) -> Program<C> {
    let never_suspended = |_| Resume { gate: None, instruction: Box::new(|_, _| Target::stop(FAILED)) };
    let program = Program {
        entries: vec![Target::stop(FAILED); plan.steps.len()],
        resumes: plan.ops().map(never_suspended).collect(),
        ..Program::default()
    };
    let mut assembler = Assembler { plan, timers, observed, watcher: None, program };
    assembler.program.root = assembler.segment(0);
    rescan::add_gates(plan, &mut assembler.program);
    assembler.program
}

/// A method for a kind of node takes the node's exits, and gives its entry.
pub(super) struct Assembler<'a, C: ?Sized + 'static> {
    pub(super) plan: &'a Plan<C>,
    timers: Option<&'a Timers<C>>,
    observed: bool,
    watcher: Option<Watcher>,
    program: Program<C>,
}

/// A watcher of one child at a time, above the node that is being assembled. Control jumps into
/// its child and out again, and leaves the child's tip in its word on the way.
#[derive(Clone, Copy)]
struct Watcher {
    word: usize,
    running: Target,
    /// What follows if the tip has not moved, so that no word needs writing.
    still_running: Target,
}

impl<C: ?Sized> Assembler<'_, C> {
    pub(super) fn push(
        &mut self,
        instruction: impl Fn(&mut Machine<'_, C>, &mut C) -> Target + Send + Sync + 'static,
    ) -> Target {
        self.push_boxed(Box::new(instruction))
    }

    fn push_boxed(&mut self, instruction: Instruction<C>) -> Target {
        self.program.code.push(instruction);
        Target(self.program.code.len() as u64 - 1)
    }

    pub(super) fn on_resume(
        &mut self,
        op: &Op,
        instruction: impl Fn(&mut Machine<'_, C>, &mut C) -> Target + Send + Sync + 'static,
    ) {
        self.program.resumes[op.id as usize].instruction = Box::new(instruction);
    }

    /// A segment that is run by a call of [`Machine::tick`].
    pub(super) fn segment(&mut self, top: u32) -> Target {
        let [success, failure, running] = [SUCCEEDED, FAILED, IDLE].map(Target::stop);
        self.node_under(None, top, Exits { success, failure, running })
    }

    /// A segment whose result is that of its watcher `op`, which has these exits.
    pub(super) fn watched(&mut self, op: &Op, top: u32, exits: Exits) -> Target {
        let (word, still_running) = (op.word as usize, self.resumed(exits).running);
        self.node_under(Some(Watcher { word, running: exits.running, still_running }), top, exits)
    }

    fn node_under(&mut self, watcher: Option<Watcher>, id: u32, onward: Exits) -> Target {
        let outer = std::mem::replace(&mut self.watcher, watcher);
        let entry = self.node(id, onward);
        self.watcher = outer;
        entry
    }

    /// The exits of a node that was the tip when the tick began.
    pub(super) fn resumed(&self, exits: Exits) -> Exits {
        match self.watcher {
            Some(watcher) if !self.observed => Exits { running: watcher.still_running, ..exits },
            _ => exits,
        }
    }

    pub(super) fn set_word(&mut self, word: usize, value: u32, next: Target) -> Target {
        self.push(move |machine, _| {
            machine.words[word] = value;
            next
        })
    }

    /// The entry of each child of `op`, as `assemble` gives it.
    pub(super) fn children(&mut self, op: &Op, mut assemble: impl FnMut(&mut Self, u32) -> Target) -> Box<[Target]> {
        let children = self.plan.children(op).iter().rev();
        let mut entries: Box<[_]> = children.map(|&child| assemble(self, child)).collect();
        entries.reverse();
        entries
    }

    /// Only the success and the failure of `onward` count: a running node becomes its segment's tip.
    pub(super) fn node(&mut self, id: u32, onward: Exits) -> Target {
        let (op, work) = &self.plan.steps[id as usize];
        let running = match self.watcher {
            Some(watcher) if work.suspends() => self.set_word(watcher.word, id, watcher.running),
            _ => Target::stop(id),
        };
        let mut exits = Exits { running, ..onward };
        if self.observed {
            exits = self.report_results(id, exits);
        }
        let mut entry = self.work(op, work, exits);
        // A leaf reports its own start, and `report_start` finds the other three from below.
        if self.observed && !matches!(work, Work::Leaf(_) | Work::List(_) | Work::Map(_) | Work::Events) {
            entry = self.push(move |machine, _| {
                machine.report_start(id);
                entry
            });
        }
        self.program.entries[id as usize] = entry;
        entry
    }

    fn work(&mut self, op: &Op, work: &Work<C>, exits: Exits) -> Target {
        let timers = self.timers;
        let timers = || timers.expect("loading refuses a timer if there is no clock");
        match work {
            Work::Leaf(site) | Work::Custom(site) => self.site(op, &**site, exits),
            Work::Condition(test) => self.condition(test, exits),
            Work::Action(effect) => self.action(effect, exits),
            Work::Constant(status) => self.constant(op, *status, exits),
            Work::Wait(span) => (timers().wait)(self, op, span.clone(), exits),
            Work::WaitUntil(test) => self.wait_until(op, test, exits),
            Work::Chance(probability) => self.chance(probability.clone(), exits),
            Work::List(goes_on) | Work::ReactiveList(goes_on) => self.list(op, *goes_on, exits),
            Work::ShuffledList(goes_on) => self.shuffled_list(op, *goes_on, exits),
            Work::PersistentSequence => self.persistent_sequence(op, exits),
            Work::Each => self.each(op, exits),
            Work::Parallel { success, failure } => self.parallel(op, *success, *failure, exits),
            Work::Choose(choice) => self.choice(op, choice.clone(), exits),
            Work::ReactiveChoose(choice) => self.reactive_choice(op, choice.clone(), exits),
            Work::Map([success, failure]) => {
                self.node(op.id + 1, Exits { success: exits.on(*success), failure: exits.on(*failure), ..exits })
            }
            Work::Passes(passes, count) => self.passes(op, *passes, count.clone(), exits),
            Work::Timeout(span) => (timers().timeout)(self, op, span.clone(), exits),
            Work::Cooldown(span) => (timers().cooldown)(self, op, span.clone(), exits),
            Work::Once => self.once(op, exits),
            Work::Finally(effect) => {
                let [success, failure] = [exits.success, exits.failure]
                    .map(|next| self.action(effect, Exits { success: next, failure: next, ..exits }));
                self.node(op.id + 1, Exits { success, failure, ..exits })
            }
            Work::Events => self.events(op, exits),
        }
    }

    fn list(&mut self, op: &Op, goes_on: Status, exits: Exits) -> Target {
        let children = self.plan.children(op).iter();
        children.rfold(exits.on(goes_on), |next, &child| self.node(child, exits.with(goes_on, next)))
    }

    fn site(&mut self, op: &Op, site: &dyn Site<C>, exits: Exits) -> Target {
        let children = self.children(op, Self::segment);
        let announces = self.observed || matches!(self.plan.work(op.parent), Work::ReactiveChoose(_));
        let (id, slot, word) = (op.id, op.slot as usize, op.word as usize);
        let placement = Placement { id, slot, word, exits, children, announces };
        self.program.resumes[id as usize].instruction =
            site.resume(Placement { exits: self.resumed(exits), ..placement.clone() });
        self.push_boxed(site.start(placement))
    }

    fn report_results(&mut self, id: u32, exits: Exits) -> Exits {
        let [success, failure] = [Success, Failure].map(|status| {
            let next = exits.on(status);
            self.push(move |machine, _| {
                machine.report_result(id, status);
                next
            })
        });
        let next = exits.running;
        let running = self.push(move |machine, ctx| {
            machine.report_suspension(id, ctx);
            next
        });
        Exits { success, failure, running }
    }
}
