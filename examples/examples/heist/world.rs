//! Who is where, and what has happened so far.

use std::time::Duration;

use bt_runtime::{Clock, SeededRandom};

use crate::map::Spot;

pub(crate) const THIEF: usize = 0;
pub(crate) const GUARDS: [usize; 3] = [1, 2, 3];
const TORCH_RANGE: i32 = 6;

/// What can interrupt a guard.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Cue {
    Noise(Spot),
    Alarm,
    Intruder,
    Smoke,
}

/// A way of moving. Its value is in tenths of a step a tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Gait {
    Walk = 3,
    Sneak = 5,
    Flee = 7,
    Chase = 8,
}

pub(crate) struct Person {
    pub(crate) name: &'static str,
    pub(crate) spot: Spot,
    pub(crate) facing: Spot,
    /// Tenths of the next step.
    pub(crate) stride: u32,
    pub(crate) asleep: bool,
    pub(crate) chasing: bool,
}

impl Person {
    pub(crate) fn new(name: &'static str, spot: Spot) -> Self {
        Self { name, spot, facing: Spot(1, 0), stride: 0, asleep: false, chasing: false }
    }

    /// Whether this guard's torch falls on `spot`.
    pub(crate) fn lights(&self, spot: Spot) -> bool {
        let Spot(dx, dy) = self.spot.toward(spot);
        let ahead = dx * self.facing.0 + dy * self.facing.1;
        let aside = (dx * self.facing.1 - dy * self.facing.0).abs();
        !self.asleep
            && 2 * aside <= ahead
            && ahead + aside <= TORCH_RANGE
            && !spot.is_shadow()
            && self.spot.has_view_of(spot)
    }
}

#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(crate) struct World {
    pub(crate) time: Duration,
    pub(crate) dice: SeededRandom,
    pub(crate) people: Vec<Person>,
    pub(crate) vault_open: bool,
    pub(crate) gem_taken: bool,
    pub(crate) lamp_on: bool,
    pub(crate) arrested: bool,
    /// Where a smoke bomb or a coin last landed, and until when it shows.
    pub(crate) smoke: Option<(Spot, Duration)>,
    pub(crate) coin: Option<(Spot, Duration)>,
    /// Cues on their way to guards.
    pub(crate) cues: Vec<(usize, Cue)>,
    pub(crate) story: Vec<String>,
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.time
    }
}

impl World {
    pub(crate) fn new(seed: u64, people: Vec<Person>) -> Self {
        Self {
            time: Duration::ZERO,
            dice: SeededRandom::new(seed),
            people,
            vault_open: false,
            gem_taken: false,
            lamp_on: false,
            arrested: false,
            smoke: None,
            coin: None,
            cues: Vec::new(),
            story: Vec::new(),
        }
    }

    pub(crate) fn guards(&self) -> impl Iterator<Item = &Person> {
        GUARDS.iter().map(|&guard| &self.people[guard])
    }

    pub(crate) fn is_lit(&self, spot: Spot) -> bool {
        self.guards().any(|guard| guard.lights(spot))
    }

    pub(crate) fn tell(&mut self, line: &str) {
        self.story.push(format!("{:4.1}s  {line}", self.time.as_secs_f32()));
    }

    /// Sends `cue` to each guard within `range` of `spot`.
    pub(crate) fn cue_near(&mut self, spot: Spot, range: i32, cue: Cue) {
        let near = GUARDS.iter().filter(|&&guard| self.people[guard].spot.distance(spot) <= range);
        self.cues.extend(near.map(|&guard| (guard, cue)));
    }

    pub(crate) fn raise_alarm(&mut self) {
        self.tell("The alarm rings!");
        self.cues.extend(GUARDS.map(|guard| (guard, Cue::Alarm)));
    }

    pub(crate) fn look_for_intruders(&mut self) {
        let thief = self.people[THIEF].spot;
        let watchers = GUARDS.iter().filter(|&&guard| self.people[guard].lights(thief));
        self.cues.extend(watchers.map(|&guard| (guard, Cue::Intruder)));
    }
}
