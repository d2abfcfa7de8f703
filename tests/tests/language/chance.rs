use std::collections::BTreeMap;

use bt_runtime::{Random, SeededRandom, Status, Tree, behavior_tree};

use crate::stage::{Do, Stage};

/// Gives numbers from `source`, and collects the letters that a tree writes.
struct Table<R> {
    source: R,
    word: String,
}

impl<R: Random> Random for Table<R> {
    fn random_u32(&mut self) -> u32 {
        self.source.random_u32()
    }
}

trait Slate {
    fn write(&mut self, letter: char);
}

impl<R> Slate for Table<R> {
    fn write(&mut self, letter: char) {
        self.word.push(letter);
    }
}

behavior_tree! {
    struct Coin<T: Slate>(t: &mut T) {
        let p: f32 = 0.3;
        selector { sequence { chance(p), action(t.write('y')) }, action(t.write('n')) }
    }

    struct Even<T: Slate>(t: &mut T) {
        random { action(t.write('a')), action(t.write('b')), action(t.write('c')) }
    }

    struct Weighted<T: Slate>(t: &mut T) {
        random { 3 => action(t.write('a')), 0 => action(t.write('b')), 1 => action(t.write('c')) }
    }

    struct Heavy<T: Slate>(t: &mut T) {
        random { u32::MAX => action(t.write('a')), u32::MAX => action(t.write('b')) }
    }

    struct Shuffled<T: Slate>(t: &mut T) {
        shuffled sequence { action(t.write('a')), action(t.write('b')), action(t.write('c')) }
    }
}

fn words<R>(mut tree: impl Tree<Table<R>>, source: R, ticks: usize) -> Vec<String> {
    let mut table = Table { source, word: String::new() };
    let tick = |_| {
        assert_eq!(tree.tick(&mut table), Status::Success);
        std::mem::take(&mut table.word)
    };
    (0..ticks).map(tick).collect()
}

/// Requires each word's count to be within four standard deviations of its share.
#[track_caller]
fn assert_shares(tree: impl Tree<Table<SeededRandom>>, shares: &[(&str, f64)]) {
    const TICKS: u16 = 30_000;
    let mut counts = BTreeMap::<String, f64>::new();
    for word in words(tree, SeededRandom::new(7), TICKS.into()) {
        *counts.entry(word).or_default() += 1.0;
    }
    assert_eq!(counts.len(), shares.len(), "{counts:?}");
    for &(word, share) in shares {
        let mean = share * f64::from(TICKS);
        assert!((counts[word] - mean).abs() < 4.0 * (mean * (1.0 - share)).sqrt(), "{counts:?}");
    }
}

#[test]
fn chance_succeeds_with_its_probability() {
    assert_shares(Coin::new(), &[("y", 0.3), ("n", 0.7)]);
}

#[test]
fn random_draws_evenly() {
    assert_shares(Even::new(), &["a", "b", "c"].map(|word| (word, 1.0 / 3.0)));
}

#[test]
fn random_draws_by_weight_even_when_the_total_overflows() {
    assert_shares(Weighted::new(), &[("a", 0.75), ("c", 0.25)]);
    assert_shares(Heavy::new(), &[("a", 0.5), ("b", 0.5)]);
}

#[test]
fn shuffled_draws_every_order_evenly() {
    assert_shares(Shuffled::new(), &["abc", "acb", "bac", "bca", "cab", "cba"].map(|word| (word, 1.0 / 6.0)));
}

/// These values are a promise to users: never change them.
#[test]
fn a_seed_gives_the_same_run_in_every_release() {
    let mut dice = SeededRandom::new(0);
    assert_eq!([(); 3].map(|()| dice.random_u32()), [0xE220_A839, 0x6E78_9E6A, 0x06C4_5D18]);
    let dice = || SeededRandom::new(42);
    assert_eq!(words(Coin::new(), dice(), 24).concat(), "nyynynynnnynnnnyynynnynn");
    assert_eq!(words(Even::new(), dice(), 24).concat(), "caabacacbbabbbbaabaccabb");
    assert_eq!(words(Weighted::new(), dice(), 24).concat(), "aaaaacacaaaaaaaaaaaacaaa");
    assert_eq!(words(Shuffled::new(), dice(), 8).join(" "), "bac bca cba cba acb bca acb cab");
}

struct Always(u32);

impl Random for Always {
    fn random_u32(&mut self) -> u32 {
        self.0
    }
}

#[test]
fn a_probability_at_or_past_a_limit_is_certain() {
    for (p, expected) in [(0.0, "n"), (-1.0, "n"), (f32::NAN, "n"), (1.0, "y"), (f32::INFINITY, "y")] {
        for number in [0, u32::MAX] {
            let mut coin = Coin::new();
            coin.blackboard_mut().p = p;
            assert_eq!(words(coin, Always(number), 1), [expected], "{p} with {number}");
        }
    }
}

#[test]
fn the_extreme_numbers_draw_the_first_and_the_last_child() {
    for (number, expected) in [(0, "a"), (u32::MAX, "c")] {
        assert_eq!(words(Even::new(), Always(number), 1), [expected]);
        assert_eq!(words(Weighted::new(), Always(number), 1), [expected]);
    }
}

#[test]
fn each_node_draws_a_fixed_count_of_numbers_and_only_when_it_starts() {
    macro_rules! draws_in_two_ticks {
        ($($tree:tt)*) => {{
            behavior_tree! { struct Subject(s: &mut Stage) { sequence { force_success { $($tree)* }, running } } }
            let (mut tree, mut stage) = (Subject::new(), Stage::new("a:R"));
            tree.tick(&mut stage);
            tree.tick(&mut stage);
            stage.draws
        }};
    }

    assert_eq!(draws_in_two_ticks!(chance(0.0)), 1);
    assert_eq!(draws_in_two_ticks!(chance(1.0)), 1);
    assert_eq!(draws_in_two_ticks!(random { Do('a') }), 1);
    assert_eq!(draws_in_two_ticks!(random { u32::MIN => Do('a') }), 1);
    assert_eq!(draws_in_two_ticks!(shuffled sequence { Do('a') }), 0);
    assert_eq!(draws_in_two_ticks!(shuffled selector { Do('a'), Do('a'), Do('a'), Do('a') }), 3);
}

traces! {
    random_fails_when_all_weights_are_zero(s) { random { s.number('x').into() => Do('a'), s.number('y').into() => Do('b') } }
    "x:0 y:01 b:RF" => ["F x? y?", "R x? y? +b b", "F b"];

    shuffled_selector_keeps_its_order_until_it_ends(s) { shuffled selector { Do('a'), Do('b'), Do('c') } }
    "a:RF b:F c:F" => ["R +b b +a a", "F a +c c"];
}
