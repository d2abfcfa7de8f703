//! A crowd in which 99% wait: all ticked on each frame, against each ticked when it asks.
//!
//! A time in this workload is that of a frame, divided by all agents.

use std::time::Duration;

use bt_runtime::{Action, Clock, Status, Wake, behavior_tree};

use crate::ledger::{Ledger, Task};
use crate::{Agents, Checksum, Contestant};

const FRAME: Duration = Duration::from_millis(10);

behavior_tree! {
    /// Is awake for 10 frames in 1,000, at a time of its own.
    struct Villager(turn: &mut Turn<'_>) {
        sequence {
            wait(FRAME * (turn.ledger.stir() % 1000)),
            loop { sequence { Errand(Task(1, 9)), wait(9910ms) } },
        }
    }
}

pub(super) fn contestants() -> Vec<Contestant> {
    vec![
        Contestant::with_driver::<Villager, Ledger, _>("macro, tick all", Village::new),
        Contestant::with_driver::<Villager, Ledger, _>("macro, when due", Scheduled::new),
    ]
}

struct Turn<'a> {
    now: Duration,
    ledger: &'a mut Ledger,
}

impl Clock for Turn<'_> {
    fn now(&self) -> Duration {
        self.now
    }
}

struct Errand(Task);

impl Action<Turn<'_>> for Errand {
    #[inline]
    fn tick(&mut self, turn: &mut Turn<'_>) -> Status {
        // The frame goes into the checksum, so an agent that is woken late shows.
        turn.ledger.record(turn.now.subsec_nanos().to_le_bytes()[2]);
        self.0.tick(turn.ledger)
    }
}

struct Village {
    now: Duration,
    members: Vec<(Villager, Ledger)>,
}

impl Village {
    fn new(count: usize) -> Self {
        Self { now: Duration::ZERO, members: (0..count).map(|agent| (Villager::new(), Ledger::new(agent))).collect() }
    }
}

impl Agents for Village {
    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.now += FRAME;
            for (tree, ledger) in &mut self.members {
                tree.tick(&mut Turn { now: self.now, ledger });
            }
        }
    }

    fn checksums(&mut self) -> Vec<Checksum> {
        self.members.iter().map(|(_, ledger)| ledger.sum).collect()
    }
}

/// More frames than any agent sleeps. One that slept longer would only get a needless tick.
const WHEEL: usize = 1024;

/// Keeps the sleepers in a timing wheel: a ring with a list for each coming frame.
struct Scheduled {
    village: Village,
    awake: Vec<u32>,
    wheel: Vec<Vec<u32>>,
}

impl Scheduled {
    fn new(count: usize) -> Self {
        Self { village: Village::new(count), awake: (0..).take(count).collect(), wheel: vec![Vec::new(); WHEEL] }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "only the low bits count")]
fn slot(time: Duration) -> usize {
    (time.as_nanos() as u64).div_ceil(FRAME.as_nanos() as u64) as usize % WHEEL
}

impl Agents for Scheduled {
    fn run(&mut self, frames: usize) {
        let Village { now, members } = &mut self.village;
        for _ in 0..frames {
            *now += FRAME;
            let now = *now;
            self.awake.append(&mut self.wheel[slot(now)]);
            // Not `retain`, which calls its closure from two places and so does not inline it.
            let (awake, mut kept) = (&mut self.awake[..], 0);
            for position in 0..awake.len() {
                let agent = awake[position];
                let (tree, ledger) = &mut members[agent as usize];
                tree.tick(&mut Turn { now, ledger });
                match tree.wake() {
                    Wake::Now => {
                        awake[kept] = agent;
                        kept += 1;
                    }
                    Wake::At(time) => self.wheel[slot(time)].push(agent),
                    Wake::OnEvent => {}
                }
            }
            self.awake.truncate(kept);
        }
    }

    fn checksums(&mut self) -> Vec<Checksum> {
        self.village.checksums()
    }
}

#[test]
fn one_villager_in_a_hundred_is_ticked_in_a_frame() {
    let mut crowd = Scheduled::new(200);
    crowd.run(1000);
    let mut ticked = 0;
    for _ in 0..1000 {
        let next = crowd.village.now + FRAME;
        ticked += crowd.village.members.iter().filter(|(tree, _)| tree.wake().is_due(next)).count();
        crowd.run(1);
    }
    assert_eq!(ticked, 200 * 1000 / 100);
}
