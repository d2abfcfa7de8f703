//! Seeded random trees of the whole language, checked against a tree-walking reference.
//!
//! For other trees: `BT_RANDOM_SEED=7 BT_RANDOM_TREES=200 cargo test -p bt-tests --test random`.

mod compiled;
mod forest;
mod meaning;
mod nodes;
mod observing;
mod play;
mod reference;
mod saving;
mod sleeping;
mod world;

use compiled::Maker;
use play::{Place, Player, STEPS};
use reference::Reference;

/// A compiled tree and the reference, in equal worlds.
struct Pair<'a> {
    place: Place<'a>,
    make: Maker,
    tree: Box<dyn compiled::Compiled>,
    player: Player,
    reference: Reference<'a>,
    reference_player: Player,
}

impl Pair<'_> {
    /// Takes the next step in both, and requires the same outcome.
    #[track_caller]
    fn advance(&mut self) -> play::Frame {
        let frame = self.player.advance(&mut *self.tree, None);
        self.require_of_reference(&frame);
        frame
    }

    #[track_caller]
    fn require_of_reference(&mut self, frame: &play::Frame) {
        self.place.same(frame, &self.reference_player.advance(&mut self.reference, None));
    }
}

/// Calls `step` for each step of each tree's run in each of some worlds.
fn each_step(worlds: u64, mut step: impl FnMut(&mut Pair<'_>)) {
    for (plan, make) in &compiled::all() {
        for seed in 0..worlds {
            let mut pair = Pair {
                place: Place { plan, seed, step: 0 },
                make: *make,
                tree: make(),
                player: Player::new(plan, seed),
                reference: Reference::new(plan),
                reference_player: Player::new(plan, seed),
            };
            while pair.place.step < STEPS {
                step(&mut pair);
                pair.place.step += 1;
            }
        }
    }
}
