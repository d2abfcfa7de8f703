//! What `check.mjs` edits, in memory: it puts each case's nodes in place of the marked line.

#![no_std]
#![forbid(unsafe_code)]

use bt_runtime::{Action, Clock, Status, behavior_tree};

pub struct Npc {
    pub health: u32,
    pub home: Point,
    pub target: Option<Point>,
}

#[derive(Clone, Copy, Default)]
pub struct Point {
    pub east: i32,
}

pub enum Alert {
    Hit { damage: i32 },
    Died,
}

impl Clock for Npc {
    fn now(&self) -> core::time::Duration {
        core::time::Duration::ZERO
    }
}

pub struct MoveTo(pub Point);

impl MoveTo {
    pub fn origin() -> Self {
        Self(Point::default())
    }
}

impl Action<Npc> for MoveTo {
    fn tick(&mut self, _: &mut Npc) -> Status {
        Status::Running
    }
}

pub struct Survey;

impl Action<(&mut Npc, &mut Point)> for Survey {
    fn tick(&mut self, _: &mut (&mut Npc, &mut Point)) -> Status {
        Status::Success
    }
}

behavior_tree! {
    pub struct Patrol {
        let reach: i32 = 0;
        running
    }

    pub struct Guard(npc: &mut Npc) {
        let laps: u32 = 0;
        let waypoint: Point;
        sequence { MoveTo(npc.home), action(laps += 1) } // CASE
    }
}

pub fn score(guard: &Guard) -> u32 {
    guard.blackboard().laps
}
