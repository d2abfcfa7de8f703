//! The life of a tree and of its leaves' values.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use bt_runtime::inspect::Inspect;
use bt_runtime::{Action, Status, behavior_tree};

use crate::controls::{InOrder, Tally};
use crate::stage::{Do, Stage};

behavior_tree! {
    #[derive(Debug, PartialEq)]
    struct Errand(s: &mut Stage) {
        let trips: u32 = 0;
        sequence { once { Do('o') }, action(trips += 1), "go home": Do('a') }
    }
}

#[test]
fn status_state_and_path_follow_the_ticks() {
    let (mut tree, mut stage) = (Errand::new(), Stage::new("a:RSFR"));
    assert_eq!((tree.status(), tree.state()), (None, &ErrandState::Idle));
    tree.tick(&mut stage);
    assert_eq!(tree.status(), Some(Status::Running));
    assert!(matches!(tree.state(), ErrandState::GoHome { .. }));
    assert!(format!("{:?}", tree.state()).contains("Do('a')"));
    assert_eq!(tree.path().to_string(), "root > go home");
    tree.tick(&mut stage);
    assert_eq!((tree.status(), tree.state()), (Some(Status::Success), &ErrandState::Succeeded));
    tree.tick(&mut stage);
    assert_eq!((tree.status(), tree.state()), (Some(Status::Failure), &ErrandState::Failed));
    tree.halt(&mut stage);
    assert_eq!((tree.status(), tree.path().to_string()), (None, String::new()));
}

#[test]
fn halt_keeps_memory_and_reset_forgets_it() {
    let (mut tree, mut stage) = (Errand::new(), Stage::new("a:R"));
    stage.expect(&mut tree, &["R +o o +a a", "- !a", "R +a a"]);
    assert_eq!(tree.blackboard().trips, 2);
    tree.reset(&mut stage);
    assert_eq!(tree, Errand::default());
    stage.expect(&mut tree, &["R !a +o o +a a"]);
}

/// The count of its `Rc` shows how many values are alive.
struct Holder(#[expect(dead_code, reason = "only its drop matters")] Rc<()>, Status);

impl Action<Rc<()>> for Holder {
    fn tick(&mut self, _: &mut Rc<()>) -> Status {
        self.1
    }
}

#[test]
fn a_leaf_is_dropped_when_it_ends_is_halted_or_goes_with_its_tree() {
    behavior_tree! {
        struct Keeper(token: &mut Rc<()>) {
            parallel { Holder(token.clone(), Status::Success), Holder(token.clone(), Status::Running) }
        }
    }

    let (mut tree, mut token) = (Keeper::new(), Rc::new(()));
    tree.tick(&mut token);
    assert_eq!(Rc::strong_count(&token), 2);
    tree.halt(&mut token);
    assert_eq!(Rc::strong_count(&token), 1);
    tree.tick(&mut token);
    drop(tree);
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn reset_works_after_any_leaf_has_panicked() {
    behavior_tree! {
        #[derive(Debug, PartialEq)]
        struct Fragile(s: &mut Stage) {
            reactive selector {
                invert { Do('w') },
                parallel {
                    timeout(9s) { repeat(3) { Do('p') } },
                    custom(InOrder) { custom(Tally::<true>(0)) { Do('c') }, subtree(Errand) },
                    shuffled sequence { Do('s'), success },
                },
            }
        }
    }

    for culprit in ['w', 'p', 'c', 'a', 's'] {
        for good_ticks in 0..2 {
            let fine = if culprit == 'w' { "S" } else { "R" };
            let script = format!("p:R c:R a:R s:R {culprit}:{}X", fine.repeat(good_ticks));
            let (mut tree, mut stage) = (Fragile::new(), Stage::new(&script));
            let run = catch_unwind(AssertUnwindSafe(|| (0..=good_ticks).for_each(|_| _ = tree.tick(&mut stage))));
            assert!(run.is_err(), "{script}");
            tree.reset(&mut stage);
            assert_eq!(tree, Fragile::new(), "{script}");
            let calls = stage.calls();
            for leaf in ['w', 'p', 'c', 'a', 's'] {
                assert!(calls.matches(&format!("!{leaf}")).count() <= 1, "{script}: {calls}");
            }
        }
    }
}

#[test]
fn a_tree_pays_only_for_what_it_uses() {
    behavior_tree! {
        struct Plain { selector { sequence { condition(false), running }, invert { wait_until(false) } } }
        struct Counted { repeat(3) { running } }
    }

    assert_eq!(size_of::<Plain>(), 1);
    assert_eq!(size_of::<Counted>(), 2);
}
