//! The forager as one flat machine, on the same `Duration` clock as the tree. It knows that the
//! stock cannot change while it gathers, and that no task here ends on its first tick.

use std::time::Duration;

use bt_runtime::Action;
use bt_runtime::Status::{self, Failure, Running, Success};

use super::{CALM, Camp, LIE_LOW, PACK, PATIENCE, Task};

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Phase {
    Duck,
    LieLow,
    #[default]
    Idle,
    Pack,
    Sell,
    Dig,
    Repair,
}

#[derive(Default)]
pub(super) struct HandForager {
    calm_until: Duration,
    give_up_at: Duration,
    wait_until: Duration,
    phase: Phase,
    task: Task,
    effort: u8,
    repairs: u8,
    stock: u8,
}

impl HandForager {
    pub(super) fn tick(&mut self, camp: &mut Camp) -> Status {
        if camp.in_danger() && self.phase >= Phase::Idle && camp.now >= self.calm_until {
            let (phase, mut task) = (self.phase, self.task);
            self.begin(Phase::Duck, Task(1, 2), camp);
            if phase >= Phase::Sell {
                task.halt(camp);
            }
            return Running;
        }
        match self.phase {
            Phase::Idle if self.stock >= 8 => {
                let task = if camp.three_in_four() { Task(2, 2) } else { Task(3, 4) };
                self.begin(Phase::Sell, task, camp);
            }
            Phase::Idle => {
                self.repairs = 2;
                self.dig(camp);
            }
            Phase::Duck => {
                if self.task.tick(camp) == Success {
                    (self.phase, self.wait_until) = (Phase::LieLow, camp.now + LIE_LOW);
                }
            }
            Phase::LieLow => {
                if camp.now >= self.wait_until {
                    (self.phase, self.calm_until) = (Phase::Idle, camp.now + CALM);
                    return Success;
                }
            }
            Phase::Sell => {
                if self.task.tick(camp) == Success {
                    (self.phase, self.stock) = (Phase::Idle, 0);
                    return Success;
                }
            }
            Phase::Dig => {
                if camp.now >= self.give_up_at {
                    self.task.halt(camp);
                    return self.recover(camp);
                } else if self.task.tick(camp) == Success {
                    if !camp.three_in_four() {
                        return self.recover(camp);
                    }
                    (self.phase, self.wait_until) = (Phase::Pack, camp.now + PACK);
                }
            }
            Phase::Pack => {
                if camp.now >= self.give_up_at {
                    return self.recover(camp);
                } else if camp.now >= self.wait_until {
                    (self.phase, self.stock) = (Phase::Idle, self.stock + self.effort);
                    return Success;
                }
            }
            Phase::Repair => {
                if self.task.tick(camp) == Success {
                    self.dig(camp);
                }
            }
        }
        Running
    }

    #[inline]
    fn begin(&mut self, phase: Phase, task: Task, camp: &mut Camp) {
        (self.phase, self.task) = (phase, task);
        self.task.tick(camp);
    }

    #[inline]
    fn dig(&mut self, camp: &mut Camp) {
        (self.give_up_at, self.effort) = (camp.now + PATIENCE, camp.hardness());
        self.begin(Phase::Dig, Task(5, self.effort), camp);
    }

    #[inline]
    fn recover(&mut self, camp: &mut Camp) -> Status {
        if self.repairs == 0 {
            self.phase = Phase::Idle;
            return Failure;
        }
        self.repairs -= 1;
        self.begin(Phase::Repair, Task(4, 2), camp);
        Running
    }
}
