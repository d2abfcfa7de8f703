//! The guard in four bytes. It relies on what a macro cannot know: that no leaf here fails, that
//! a `Task` never ends on its first tick, and that conditions have no effects.

#![expect(clippy::inline_always, reason = "one function with no calls is its fastest form")]

use bt_runtime::Action;
use bt_runtime::Status::{self, Running, Success};

use super::{Npc, Task, Walk};

/// In the order of the tree, with `Idle` between the fight and the patrol.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Phase {
    RunHome,
    Recover,
    Approach,
    Missed,
    TakeAim,
    SwingAndShout,
    Shout,
    #[default]
    Idle,
    Outward,
    LookAround,
    Homeward,
    Stand,
}

#[derive(Clone, Copy, Default)]
pub(super) struct HandGuard {
    phase: Phase,
    goal: i8,
    left: u8,
    shots: u8,
}

impl HandGuard {
    pub(super) fn tick(&mut self, npc: &mut Npc) -> Status {
        let before = *self;
        if before.phase == Phase::Recover {
            return self.last_task(Task(1, before.left), npc);
        }
        if before.phase == Phase::RunHome || npc.is_hurt() {
            if self.arrives(Phase::RunHome, 0, npc) {
                self.completes(Phase::Recover, Task(1, 3), npc);
            }
            if before.phase != Phase::RunHome {
                before.interrupt(npc);
            }
            Running
        } else if npc.sees_enemy() {
            self.fight(npc)
        } else {
            if before.phase < Phase::Idle {
                before.interrupt(npc);
            }
            self.patrol(npc)
        }
    }

    #[inline(always)]
    fn fight(&mut self, npc: &mut Npc) -> Status {
        let before = *self;
        match before.phase {
            Phase::Approach => self.approach(before.goal, npc),
            Phase::Missed => _ = self.completes(Phase::TakeAim, Task(2, 2), npc),
            Phase::TakeAim => {
                if self.completes(Phase::TakeAim, Task(2, before.left), npc) {
                    if npc.is_lucky() {
                        Task(3, 2).tick(npc);
                        self.completes(Phase::SwingAndShout, Task(4, 3), npc);
                    } else if self.shots > 1 {
                        (self.phase, self.shots) = (Phase::Missed, self.shots - 1);
                    } else {
                        return self.patrol(npc);
                    }
                }
            }
            Phase::SwingAndShout => {
                Task(3, 1).tick(npc);
                self.completes(Phase::Shout, Task(4, before.left), npc);
            }
            Phase::Shout => {
                if self.last_task(Task(4, before.left), npc) == Success {
                    npc.ledger.record(5);
                    return Success;
                }
            }
            _ => {
                self.approach(npc.enemy_position(), npc);
                before.interrupt(npc);
            }
        }
        Running
    }

    #[inline(always)]
    fn approach(&mut self, goal: i8, npc: &mut Npc) {
        if self.arrives(Phase::Approach, goal, npc) {
            self.shots = 3;
            self.completes(Phase::TakeAim, Task(2, 2), npc);
        }
    }

    #[inline(always)]
    fn patrol(&mut self, npc: &mut Npc) -> Status {
        let turns_home = match self.phase {
            Phase::Stand => return self.last_task(Task(7, self.left), npc),
            Phase::Homeward => true,
            Phase::LookAround => self.completes(Phase::LookAround, Task(6, self.left), npc),
            _ => {
                self.arrives(Phase::Outward, 4, npc)
                    && (!npc.is_lucky() || self.completes(Phase::LookAround, Task(6, 2), npc))
            }
        };
        if turns_home && self.arrives(Phase::Homeward, -4, npc) {
            self.completes(Phase::Stand, Task(7, 2), npc);
        }
        Running
    }

    #[inline(always)]
    fn arrives(&mut self, phase: Phase, goal: i8, npc: &mut Npc) -> bool {
        (self.phase, self.goal) = (phase, goal);
        Walk(goal).tick(npc) == Success
    }

    #[inline(always)]
    fn completes(&mut self, phase: Phase, mut task: Task, npc: &mut Npc) -> bool {
        let status = task.tick(npc);
        (self.phase, self.left) = (phase, task.1);
        status == Success
    }

    /// Resumes a task that ends the tree.
    #[inline(always)]
    fn last_task(&mut self, task: Task, npc: &mut Npc) -> Status {
        if self.completes(self.phase, task, npc) {
            self.phase = Phase::Idle;
            return Success;
        }
        Running
    }

    #[inline(always)]
    fn interrupt(self, npc: &mut Npc) {
        let mut halt = |id| Task(id, self.left).halt(npc);
        match self.phase {
            Phase::Idle | Phase::Missed => {}
            Phase::Recover => halt(1),
            Phase::TakeAim => halt(2),
            Phase::SwingAndShout => {
                halt(3);
                halt(4);
            }
            Phase::Shout => halt(4),
            Phase::LookAround => halt(6),
            Phase::Stand => halt(7),
            Phase::RunHome | Phase::Approach | Phase::Outward | Phase::Homeward => {
                Walk(self.goal).halt(npc);
            }
        }
    }
}
