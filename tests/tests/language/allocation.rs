use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::Duration;

use bt_runtime::inspect::{Inspect, Observer};
use bt_runtime::{Action, Clock, Random, SeededRandom, Status, behavior_tree};

use crate::controls::InOrder;

thread_local! {
    static ALLOCATIONS: Cell<u32> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get().wrapping_add(1));
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> u32 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

struct World {
    now: Duration,
    dice: SeededRandom,
    last_node_runs: u32,
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.now
    }
}

impl Random for World {
    fn random_u32(&mut self) -> u32 {
        self.dice.random_u32()
    }
}

struct Whim;

impl Action<World> for Whim {
    fn tick(&mut self, world: &mut World) -> Status {
        [Status::Success, Status::Failure, Status::Running][world.random_u32() as usize % 3]
    }
}

impl Action<(&mut World, &mut u32)> for Whim {
    fn tick(&mut self, (world, calls): &mut (&mut World, &mut u32)) -> Status {
        **calls += 1;
        self.tick(*world)
    }
}

struct Deaf;

impl Observer for Deaf {}

behavior_tree! {
    struct Part(world: &mut World) {
        let calls: u32;
        Whim with (&mut calls)
    }

    struct Everything(world: &mut World) {
        let total: u32;
        each {
            reactive selector { sequence { chance(0.2), Whim }, invert { Whim }, wait(1s) },
            parallel(success = 2) { Whim, retry(2) { Whim }, parallel each { Whim, once { Whim } } },
            shuffled selector { Whim, timeout(2s) { repeat { Whim } }, cooldown(3s) { Whim } },
            persistent sequence { random { 1 => Whim, 2 => wait_until(total > 0) }, Whim },
            reactive utility { 1.0 => Whim, 0.5 => failure },
            reactive match total % 2 { 0 => Whim, _ => loop(2) { Whim } },
            custom(InOrder) { Whim, finally(total += 1) { subtree(Part { calls: 1, calls => total }) } },
            action(world.last_node_runs += 1),
        }
        on u8 { level, priority((*level).into()) => Whim }
    }
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations_in(|| drop(std::hint::black_box(Box::new(1)))), 1);
}

#[test]
fn no_call_on_a_tree_allocates() {
    let mut world = World { now: Duration::ZERO, dice: SeededRandom::new(1), last_node_runs: 0 };
    let allocations = allocations_in(|| {
        let mut tree = Everything::new();
        tree.blackboard_mut().total = 1;
        for step in 0..3000 {
            world.now += Duration::from_millis(500);
            match step % 100 {
                30 | 31 => _ = tree.send(1, &mut world),
                60 => tree.halt(&mut world),
                99 => tree.reset(&mut world),
                61..=80 => _ = tree.tick_observed(&mut world, &mut Deaf),
                _ => _ = tree.tick(&mut world),
            }
            _ = tree.wake();
            tree.visit_running(&mut |_| {});
        }
    });
    assert_eq!(allocations, 0);
    assert!(world.last_node_runs > 10);
}
