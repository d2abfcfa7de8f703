//! Very deep and very wide trees, unoptimised and on a small stack.
//!
//! The build script writes the trees: nesting them by `macro_rules!` would hide whether
//! `behavior_tree!` itself stays under the recursion limit.

use bt_runtime::inspect::{Inspect, Node, Observer};
use bt_runtime::{Status, Tree, Wake, behavior_tree};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::controls::InOrder;
use crate::stage::{Do, Stage};

include!(concat!(env!("OUT_DIR"), "/scale.rs"));

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(256 * 1024).spawn(work);
    thread.unwrap().join().unwrap();
}

struct Starts(u32);

impl Observer for Starts {
    fn start(&mut self, _: Node<'_>) {
        self.0 += 1;
    }
}

/// Runs a tree whose leaf `a` is under 256 nodes, through every call.
fn plumb<T: Tree<Stage> + Inspect + Default + Clone + PartialEq + Serialize + DeserializeOwned>() {
    let (mut tree, mut stage) = (T::default(), Stage::new("a:RRRS"));
    stage.expect(&mut tree, &["R +a a", "R a"]);
    assert_eq!(tree.path().to_string().matches(" > ").count(), 256);
    assert_eq!(tree.wake(), Wake::Now);
    let loaded: T = postcard::from_bytes(&postcard::to_allocvec(&tree).unwrap()).unwrap();
    assert!(loaded == tree.clone());
    stage.expect(&mut tree, &["- !a"]);
    let mut starts = Starts(0);
    assert_eq!(tree.tick_observed(&mut stage, &mut starts), Status::Running);
    assert!(starts.0 > 256);
    assert_eq!(tree.tick(&mut stage), Status::Success);
    tree.reset(&mut stage);
    assert!(tree == T::default());
}

#[test]
fn a_256_deep_tree_of_sequences_and_selectors_runs() {
    on_a_small_stack(plumb::<DeepPlain>);
}

#[test]
fn a_256_deep_tree_of_every_kind_runs() {
    on_a_small_stack(plumb::<DeepMixed>);
}

#[test]
fn a_1000_wide_sequence_runs_in_one_tick_or_resumes_at_each_child() {
    on_a_small_stack(|| {
        let (mut tree, mut stage) = (Wide::new(), Stage::new(""));
        assert_eq!(tree.tick(&mut stage), Status::Success);
        assert_eq!(stage.calls().matches('+').count(), 1000);

        let mut stage = Stage::new("a:RS");
        for child in 1..=1000 {
            assert_eq!(tree.tick(&mut stage), Status::Running);
            tree.visit_running(&mut |id| assert_eq!(id, child));
        }
        assert_eq!(tree.tick(&mut stage), Status::Success);
        assert_eq!(stage.calls().matches('+').count(), 1000);
    });
}
