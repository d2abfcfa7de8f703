//! The tree, its context and its leaves. Nothing here knows how the systems are scheduled.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bt_runtime::{Action, Clock, Random, SeededRandom, Status, behavior_tree};

behavior_tree! {
    /// Digs for berries with a borrowed spade, carries them home, and shelters from storms.
    #[bt(derive(Component))]
    #[derive(Debug, Clone, PartialEq)]
    pub struct Forager(agent: &mut Agent<'_>) {
        let patch: f32;
        reactive if agent.weather.storm {
            "shelter": sequence { WalkTo(0.0), running }
        } else {
            "forage": sequence {
                random { 3 => action(patch = 2.0), 1 => action(patch = -4.0) },
                WalkTo(patch),
                retry(3) { sequence { Dig::lasting(500ms), chance(0.6) } },
                WalkTo(0.0),
                action(agent.basket.0 += 1),
            }
        }
    }
}

#[derive(Component, Debug, Clone, Default, PartialEq)]
pub struct Position(pub f32);

#[derive(Component, Debug, Clone, Default, PartialEq)]
pub struct Basket(pub u32);

/// The two readings of Bevy's own `Time` that a tree needs.
#[derive(Resource, Default)]
pub struct Time {
    pub elapsed: Duration,
    pub delta: Duration,
}

#[derive(Resource, Default)]
pub struct Weather {
    pub storm: bool,
}

/// Agents tick in parallel, so what they all write to is atomic.
#[derive(Resource, Default)]
pub struct Shed {
    pub spades_out: AtomicU32,
}

/// What one agent borrows for one tick.
pub struct Agent<'a> {
    // `Mut` marks a component as changed only if a leaf writes to it.
    pub position: Mut<'a, Position>,
    pub basket: Mut<'a, Basket>,
    pub time: &'a Time,
    pub weather: &'a Weather,
    pub shed: &'a Shed,
    pub dice: SeededRandom,
}

impl Clock for Agent<'_> {
    fn now(&self) -> Duration {
        self.time.elapsed
    }
}

impl Random for Agent<'_> {
    fn random_u32(&mut self) -> u32 {
        self.dice.random_u32()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct WalkTo(f32);

impl Action<Agent<'_>> for WalkTo {
    fn tick(&mut self, agent: &mut Agent<'_>) -> Status {
        let (left, stride) = (self.0 - agent.position.0, 3.0 * agent.time.delta.as_secs_f32());
        agent.position.0 += left.clamp(-stride, stride);
        if left.abs() <= stride { Status::Success } else { Status::Running }
    }
}

/// Holds one of the shed's spades while it runs.
#[derive(Debug, Clone, PartialEq)]
pub struct Dig {
    left: Duration,
}

impl Dig {
    fn lasting(left: Duration) -> Self {
        Self { left }
    }
}

impl Action<Agent<'_>> for Dig {
    fn start(&mut self, agent: &mut Agent<'_>) {
        agent.shed.spades_out.fetch_add(1, Ordering::Relaxed);
    }

    fn tick(&mut self, agent: &mut Agent<'_>) -> Status {
        self.left = self.left.saturating_sub(agent.time.delta);
        if !self.left.is_zero() {
            return Status::Running;
        }
        self.halt(agent);
        Status::Success
    }

    fn halt(&mut self, agent: &mut Agent<'_>) {
        agent.shed.spades_out.fetch_sub(1, Ordering::Relaxed);
    }
}
