//! Contexts that borrow, are generic, are unsized or are left out.

use std::time::Duration;

use bt_runtime::{Action, Clock, Status, Tree, Wake, behavior_tree};

trait Legs {
    fn step(&mut self);
}

struct Frame<'a> {
    steps: &'a mut u32,
    now: Duration,
}

impl Legs for Frame<'_> {
    fn step(&mut self) {
        *self.steps += 1;
    }
}

impl Clock for Frame<'_> {
    fn now(&self) -> Duration {
        self.now
    }
}

struct Walk(u32);

impl<C: Legs + ?Sized> Action<C> for Walk {
    fn tick(&mut self, body: &mut C) -> Status {
        body.step();
        self.0 -= 1;
        if self.0 == 0 { Status::Success } else { Status::Running }
    }
}

behavior_tree! {
    struct Stroll<C>(body: &mut C) where C: Legs {
        sequence { Walk(2), wait(1s) }
    }

    struct Outing(frame: &mut Frame<'_>) {
        sequence { subtree(Stroll), condition(*frame.steps == 2) }
    }

    struct Erased(body: &mut (dyn Legs + '_)) { Walk(1) }

    struct Sorter(numbers: &mut [u8]) { action(numbers.sort_unstable()) }
}

#[test]
fn a_tree_outlives_a_borrowed_context_and_runs_a_generic_subtree() {
    let (mut outing, mut steps) = (Outing::new(), 0);
    let results = [0, 1, 2].map(|now| outing.tick(&mut Frame { steps: &mut steps, now: Duration::from_secs(now) }));
    assert_eq!(results, [Status::Running, Status::Running, Status::Success]);
}

#[test]
fn a_parameter_that_only_the_context_uses_is_not_the_structs() {
    let (mut stroll, mut steps): (Stroll, _) = (Stroll::default(), 0);
    let mut frame = Frame { steps: &mut steps, now: Duration::ZERO };
    stroll.tick(&mut frame);
    stroll.tick(&mut frame);
    assert_eq!(stroll.wake::<Frame<'_>>(), Wake::At(Duration::from_secs(1)));
}

#[test]
fn a_context_may_be_a_slice_or_a_trait_object() {
    let (mut numbers, mut steps) = ([2, 1], 0);
    Sorter::new().tick(&mut numbers);
    Erased::new().tick(&mut Frame { steps: &mut steps, now: Duration::ZERO });
    assert_eq!((numbers, steps), ([1, 2], 1));
}

#[test]
fn a_leaf_may_use_a_parameter_of_the_tree() {
    behavior_tree! {
        struct Wander<const STEPS: u32, A: Action<u32> + Default>(total: &mut u32) {
            repeat(STEPS) { A::default() }
        }
    }

    #[derive(Default)]
    struct Add;

    impl Action<u32> for Add {
        fn tick(&mut self, total: &mut u32) -> Status {
            *total += 5;
            Status::Success
        }
    }

    let (mut tree, mut total) = (Wander::<2, Add>::new(), 0);
    assert_eq!([tree.tick(&mut total), tree.tick(&mut total)], [Status::Running, Status::Success]);
    assert_eq!(total, 10);
}

#[test]
fn different_trees_without_a_context_fit_in_one_list() {
    struct Greet;

    impl Action<()> for Greet {
        fn tick(&mut self, (): &mut ()) -> Status {
            Status::Success
        }
    }

    behavior_tree! {
        struct Hello { Greet }
        struct Goodbye { invert { Greet } }
    }

    let trees: [Box<dyn Tree<()> + Send + Sync>; 2] = [Box::new(Hello::new()), Box::new(Goodbye::new())];
    assert_eq!(trees.map(|mut tree| tree.tick(&mut ())), [Status::Success, Status::Failure]);
}

#[test]
fn a_leaf_over_a_trait_object_takes_ports() {
    use std::fmt::Write;

    struct Print;

    impl Action<(&mut dyn Write, &u8)> for Print {
        fn tick(&mut self, (out, number): &mut (&mut dyn Write, &u8)) -> Status {
            write!(out, "{number}").is_ok().into()
        }
    }

    behavior_tree! { struct Printer(out: &mut dyn Write) { let number: u8 = 7; Print with (&number) } }

    let mut text = String::new();
    assert_eq!(Printer::new().tick(&mut text), Status::Success);
    assert_eq!(text, "7");
}
