//! Which edits to a tree make its saves unreadable, and which do not.

use bt_runtime::inspect::Describe;
use bt_runtime::{Action, Status, behavior_tree};

use crate::stage::{Do, Stage};

/// Its own module lets each version keep the same names.
macro_rules! version {
    ($name:ident: $($trees:tt)*) => {
        mod $name {
            use super::{Do, Stage, behavior_tree};
            behavior_tree! { $($trees)* }
        }
    };
}

/// Versions of `Main`, each with its root and the root of its subtree `Part`.
macro_rules! versions {
    ($s:ident; $($name:ident: { $($main:tt)* } { $($part:tt)* })*) => {$(
        version!($name:
            #[derive(Serialize, Deserialize)]
            pub(super) struct Main($s: &mut Stage) { $($main)* }
            #[derive(Serialize, Deserialize)]
            pub(super) struct Part($s: &mut Stage) { $($part)* }
        );
    )*};
}

versions! { s;
    original: { sequence { condition(s.draws < 5), "try": retry(3) { Do('a') }, subtree(Part) } } { timeout(2s) { Do('b') } }

    reformatted: {
        // A comment.
        sequence {
            condition( s . draws<5 /* another */ ),
            "try": retry(3) { Do('a'), }
            subtree(Part),
        }
    } { timeout(2s) { Do('b') } }
    tuned: { sequence { condition(s.draws < 77), "try": retry(300) { Do('a') }, subtree(Part) } } { timeout(250ms) { Do('b') } }

    inserted: { sequence { condition(s.draws < 5), Do('n'), "try": retry(3) { Do('a') }, subtree(Part) } } { timeout(2s) { Do('b') } }
    removed: { sequence { "try": retry(3) { Do('a') }, subtree(Part) } } { timeout(2s) { Do('b') } }
    reordered: { sequence { condition(s.draws < 5), subtree(Part), "try": retry(3) { Do('a') } } } { timeout(2s) { Do('b') } }
    other_kind: { sequence { condition(s.draws < 5), "try": repeat(3) { Do('a') }, subtree(Part) } } { timeout(2s) { Do('b') } }
    reactive: { reactive sequence { condition(s.draws < 5), "try": retry(3) { Do('a') }, subtree(Part) } } { timeout(2s) { Do('b') } }
    other_leaf: { sequence { condition(s.draws < 5), "try": retry(3) { Do('z') }, subtree(Part) } } { timeout(2s) { Do('b') } }
    other_test: { sequence { condition(s.draws > 5), "try": retry(3) { Do('a') }, subtree(Part) } } { timeout(2s) { Do('b') } }
    renamed: { sequence { condition(s.draws < 5), "aim": retry(3) { Do('a') }, subtree(Part) } } { timeout(2s) { Do('b') } }
    subtree_edited: { sequence { condition(s.draws < 5), "try": retry(3) { Do('a') }, subtree(Part) } } { cooldown(2s) { Do('b') } }

    nested_early: { sequence { sequence { Do('a'), Do('b') }, subtree(Part) } } { success }
    nested_late: { sequence { sequence { Do('a') }, Do('b'), subtree(Part) } } { success }
}

/// The original, two failures into its `retry`.
fn saves() -> (String, Vec<u8>) {
    let mut tree = original::Main::new();
    Stage::new("a:F").expect(&mut tree, &["R +a a", "R +a a"]);
    (serde_json::to_string(&tree).unwrap(), postcard::to_allocvec(&tree).unwrap())
}

#[test]
fn comments_and_formatting_keep_a_save_readable() {
    let mut tree: reformatted::Main = serde_json::from_str(&saves().0).unwrap();
    Stage::new("a:F").expect(&mut tree, &["F +a a"]);
}

#[test]
fn tuned_numbers_keep_a_save_readable_even_if_a_counter_widens() {
    let (json, bytes) = saves();
    for mut tree in [serde_json::from_str::<tuned::Main>(&json).unwrap(), postcard::from_bytes(&bytes).unwrap()] {
        Stage::new("").expect(&mut tree, &["S +a a +b b"]);
    }
}

#[test]
fn a_count_that_was_tuned_down_bounds_a_saved_counter() {
    let mut tree = tuned::Main::new();
    Stage::new("a:F").expect(&mut tree, &["R +a a"]);
    let mut tree: original::Main = postcard::from_bytes(&postcard::to_allocvec(&tree).unwrap()).unwrap();
    let mut stage = Stage::new("a:F");
    assert!((0..3).any(|_| tree.tick(&mut stage) == Status::Failure));
}

#[test]
fn every_edit_of_the_shape_is_refused() {
    let (json, bytes) = saves();
    macro_rules! refused {
        ($($version:ident)*) => {$(
            let error = serde_json::from_str::<$version::Main>(&json).err().expect(stringify!($version)).to_string();
            assert!(["edited", "shape", "changed"].iter().any(|word| error.contains(word)), "{error}");
            assert!(postcard::from_bytes::<$version::Main>(&bytes).is_err(), stringify!($version));
        )*};
    }
    refused!(inserted removed reordered other_kind reactive other_leaf other_test renamed subtree_edited);
}

#[test]
fn the_same_nodes_nested_differently_have_another_fingerprint() {
    assert_ne!(nested_early::Main::DESCRIPTION.fingerprint(), nested_late::Main::DESCRIPTION.fingerprint());
}

/// The fingerprint of a tree with this header and body.
macro_rules! fingerprint {
    ($($tree:tt)*) => {{
        behavior_tree! { struct Subject $($tree)* }
        Subject::DESCRIPTION.fingerprint()
    }};
}

#[expect(dead_code, reason = "no tree here is ticked")]
struct Any {
    n: u8,
}

impl<C> Action<C> for Any {
    fn tick(&mut self, _: &mut C) -> Status {
        Status::Running
    }
}

behavior_tree! { struct Pair { let a: u8; let b: u8; running } }

#[test]
fn every_word_of_a_nodes_code_counts() {
    let mut all = vec![
        fingerprint!({ let a: u8; let b: u8; Any { n: 0 } with (&a) }),
        fingerprint!({ let a: u8; let b: u8; Any { n: 0 } with (&b) }),
        fingerprint!({ subtree(Pair { a: 1 }) }),
        fingerprint!({ subtree(Pair { b: 1 }) }),
        fingerprint!({ let x: u8; subtree(Pair { a => x }) }),
        fingerprint!({ let x: u8; subtree(Pair { b => x }) }),
        fingerprint!((n: &mut u8) { match *n { x if x > 2 => running, _ => failure } }),
        fingerprint!((n: &mut u8) { match *n { x if x < 2 => running, _ => failure } }),
        fingerprint!({ on u8 { x if *x > 2 => running } }),
        fingerprint!({ on u8 { x if *x < 2 => running } }),
        fingerprint!({ on i8 { x if *x < 2 => running } }),
        fingerprint!((n: &mut (bool, bool)) { condition(n.0) }),
        fingerprint!((n: &mut (bool, bool)) { condition(n.1) }),
        fingerprint!((n: &mut i8) { condition(2 * (*n + 3) + 4 > 0) }),
        fingerprint!((n: &mut i8) { condition(2 * (*n + 3 + 4) > 0) }),
    ];
    let count = all.len();
    all.sort_unstable();
    all.dedup();
    assert_eq!(all.len(), count);
}

#[test]
fn the_contexts_name_does_not_count() {
    assert_eq!(
        fingerprint!((n: &mut u8) { each { action(println!("{n} {n:?} {:?}", 0..n.pow(2))), Any { n: *n } } }),
        fingerprint!((m: &mut u8) { each { action(println!("{m} {m:?} {:?}", 5..m.pow(3))), Any { n: *m } } }),
    );
}
