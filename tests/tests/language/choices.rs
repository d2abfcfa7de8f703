use crate::stage::{Do, Stage};

impl Stage {
    /// Names a leaf by a script of digits, and notes when.
    fn named(&mut self, number: u8) -> char {
        self.note("built");
        char::from(b'a' + number)
    }

    /// A script of digits, in which 9 stands for NaN.
    fn score(&mut self, name: char) -> f32 {
        Some(self.number(name)).filter(|&digit| digit != 9).map_or(f32::NAN, f32::from)
    }
}

traces! {
    if_chooses_once(s) { if s.check('c') { Do('a') } else if s.check('d') { Do('b') } else { Do('e') } }
    "c:SFF d:SF a:RS e:F" => ["R c? +a a", "S a", "S c? d? +b b", "F c? d? +e e"];

    if_let_binds_for_its_leaf(s) {
        if let Some(number) = s.number('n').checked_sub(1) { Do(s.named(number)) } else { failure }
    } "n:20 b:RS" => ["R n? ~built +b b", "S b", "F n?"];

    match_takes_the_first_arm_that_fits(s) {
        match s.number('n') { 0 | 1 => Do('x'), even if even % 2 == 0 => Do(s.named(even)), _ => failure }
    } "n:123 x:RS" => ["R n? +x x", "S x", "S n? ~built +c c", "F n?"];

    reactive_if_halts_the_old_branch_first(s) { reactive if s.check('c') { sequence { Do('a') } } else { Do('b') } }
    "c:FFS a:R b:R" => ["R c? +b b", "R c? b", "R c? !b +a a", "R c? !a +b b"];

    reactive_if_without_else_is_a_guard(s) { reactive if s.check('c') { Do('a') } }
    "c:SFF a:R" => ["R c? +a a", "F c? !a", "F c?"];

    a_new_arm_is_built_then_the_old_halted_then_the_new_started(s) {
        reactive match s.number('n') { 0 => Do('x'), number => Do(s.named(number)) }
    } "n:01 x:R b:R" => ["R n? +x x", "R n? ~built !x +b b"];

    an_arm_that_stays_keeps_its_leaf_though_its_binding_changes(s) {
        reactive if let Some(number) = s.number('n').checked_sub(1) { Do(s.named(number)) }
    } "n:120 a:R" => ["R n? ~built +a a", "R n? a", "F n? !a"];

    an_action_with_a_binding_follows_the_halt(s) {
        reactive if let Some(n) = s.number('n').checked_sub(1).as_ref().copied() { action(s.note(n)) } else { Do('b') }
    } "n:03 b:R" => ["R n? +b b", "S n? !b ~2"];

    an_action_that_borrows_its_binding_follows_the_halt(s) {
        let queue: Vec<u8>;
        reactive match queue.first_mut() {
            Some(next) => action({ *next += 1; s.note(next) }),
            None => sequence { action(queue.push(4)), finally(queue[0] *= 2) { Do('b') } },
        }
    } "b:R" => ["R +b b", "S !b ~9"];

    an_action_fails_if_the_halt_takes_what_it_borrows(s) {
        let order: Option<String>;
        reactive if let Some(text) = &order { action(s.note(text)) } else {
            sequence { action(order = Some("go".into())), finally(order = None) { Do('b') } }
        }
    } "b:R" => ["R +b b", "F !b"];

    an_action_on_variables_follows_a_halt_that_writes_them(s) {
        let speed: u8;
        sequence {
            reactive if let Some(n) = s.number('n').checked_sub(1) { action(speed = n) } else { finally(speed = 0) { running } },
            action(s.note(speed)),
        }
    } "n:06" => ["R n?", "S n? ~5"];

    utility_runs_the_first_of_the_highest_and_keeps_it(s) { utility { s.score('x') => Do('a'), 2.0 => Do('b') } }
    "x:12 b:RS" => ["R x? +b b", "S b", "S x? +a a"];

    reactive_utility_follows_the_scores(s) { reactive utility { s.score('x') => Do('a'), 2.0 => Do('b') } }
    "x:113 a:R b:R" => ["R x? +b b", "R x? b", "R x? !b +a a"];

    a_nan_score_is_never_chosen(s) { reactive utility { s.score('x') => Do('a'), s.score('y') => Do('b') } }
    "x:9 y:09 b:R" => ["R x? y? +b b", "F x? y? !b"];
}
