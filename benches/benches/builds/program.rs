//! A program around a seeded random tree of a given size.

use bt_runtime::{Random, SeededRandom};

/// Any leaf may give any status, so the optimiser can drop no branch.
const FRAME: &str = "
use bt_runtime::{Action, Clock, Status, behavior_tree};
use std::time::Duration;

struct World { bits: u64, now: Duration }

impl World {
    fn roll(&mut self, id: u32) -> u64 {
        self.bits = self.bits.wrapping_mul(6364136223846793005).wrapping_add(id.into());
        self.bits >> 60
    }
}

impl Clock for World { fn now(&self) -> Duration { self.now } }

struct Step(u32);

impl Action<World> for Step {
    fn tick(&mut self, world: &mut World) -> Status {
        match world.roll(self.0) { 0..5 => Status::Success, 5..10 => Status::Failure, _ => Status::Running }
    }
    fn halt(&mut self, world: &mut World) { world.roll(self.0); }
}

behavior_tree! { struct Big(world: &mut World) { TREE } }

fn main() {
    let mut world = std::hint::black_box(World { bits: 1, now: Duration::ZERO });
    let mut tree = Big::new();
    for _ in 0..1000 {
        std::hint::black_box(&mut tree).tick(std::hint::black_box(&mut world));
    }
    tree.halt(&mut world);
    println!(\"{}\", world.bits);
}
";

const DECORATORS: [&str; 5] = ["invert", "repeat(3)", "retry(3)", "timeout(2s)", "cooldown(1s)"];
const COMPOSITES: [&str; 10] = [
    "sequence",
    "sequence",
    "sequence",
    "sequence",
    "selector",
    "selector",
    "selector",
    "reactive sequence",
    "reactive selector",
    "parallel",
];

pub(crate) fn with_nodes(nodes: usize) -> String {
    FRAME.replace("TREE", &node(nodes, &mut SeededRandom::new(1)))
}

fn node(size: usize, dice: &mut SeededRandom) -> String {
    let mut below = |limit: usize| dice.random_u32() as usize % limit;
    if size == 1 {
        let id = below(100_000);
        return if below(3) == 0 { format!("condition(world.roll({id}) < 8)") } else { format!("Step({id})") };
    }
    if size == 2 || below(5) == 0 {
        return format!("{} {{ {} }}", DECORATORS[below(DECORATORS.len())], node(size - 1, dice));
    }
    let word = COMPOSITES[below(COMPOSITES.len())];
    let mut sizes = vec![1; (2 + below(4)).min(size - 1)];
    for _ in 0..size - 1 - sizes.len() {
        // The lesser of two draws, so that siblings differ in size.
        let child = below(sizes.len()).min(below(sizes.len()));
        sizes[child] += 1;
    }
    let children: Vec<_> = sizes.into_iter().map(|size| node(size, dice)).collect();
    format!("{word} {{\n{} }}", children.join(",\n"))
}
