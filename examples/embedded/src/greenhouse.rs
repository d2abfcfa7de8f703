//! The tree, its context and its one leaf.

use core::time::Duration;

use bt_runtime::{Action, Clock, ManualClock, Random, SeededRandom, Status, behavior_tree};
#[cfg(feature = "save")]
use serde::{Deserialize, Serialize};

behavior_tree! {
    /// Waters dry soil, airs the house now and then, and stops the pump for a leak.
    #[derive(PartialEq)]
    #[cfg_attr(feature = "save", derive(Serialize, Deserialize))]
    pub struct Greenhouse(board: &mut Board) {
        let waterings: u16 = 0;
        loop {
            selector {
                sequence {
                    condition(board.moisture < 30),
                    retry(2) { timeout(30s) { Pump { until: 60 } } },
                    action(waterings += 1),
                },
                cooldown(2min) {
                    finally(board.fan_on = false) {
                        sequence { chance(0.25), action(board.fan_on = true), wait(10s) }
                    }
                },
                wait(5s),
            }
        }
        on Interrupt {
            Interrupt::Button => Pump { until: 100 },
            Interrupt::Leak { seconds }, priority(1) => wait(Duration::from_secs((*seconds).into())),
        }
    }
}

#[derive(PartialEq)]
#[cfg_attr(feature = "save", derive(Serialize, Deserialize))]
pub enum Interrupt {
    Button,
    Leak { seconds: u16 },
}

#[derive(Clone, PartialEq)]
pub struct Board {
    pub clock: ManualClock,
    pub noise: SeededRandom,
    pub moisture: u8,
    pub pump_on: bool,
    pub fan_on: bool,
}

impl Clock for Board {
    fn now(&self) -> Duration {
        self.clock.now()
    }
}

impl Random for Board {
    fn random_u32(&mut self) -> u32 {
        self.noise.random_u32()
    }
}

#[derive(PartialEq)]
#[cfg_attr(feature = "save", derive(Serialize, Deserialize))]
pub struct Pump {
    until: u8,
}

impl Action<Board> for Pump {
    fn tick(&mut self, board: &mut Board) -> Status {
        board.pump_on = board.moisture < self.until;
        if board.pump_on { Status::Running } else { Status::Success }
    }

    fn halt(&mut self, board: &mut Board) {
        board.pump_on = false;
    }
}
