use bt_runtime::{Action, Status};

use crate::stage::{Do, Stage};

mod far {
    pub(crate) struct Pair<T> {
        pub(crate) first: T,
        pub(crate) second: T,
    }

    impl<T> Pair<T> {
        pub(crate) fn new(first: T, second: T) -> Self {
            Self { first, second }
        }

        pub(crate) fn swapped(self) -> Self {
            Self::new(self.second, self.first)
        }
    }
}

impl<T: std::fmt::Display> Action<Stage> for far::Pair<T> {
    fn tick(&mut self, stage: &mut Stage) -> Status {
        stage.note(format_args!("{}{}", self.first, self.second));
        Status::Success
    }
}

const READY_MADE: Do = Do('k');

/// Has the name of a node, which `as` tells apart.
fn wait(name: char) -> Do {
    Do(name)
}

traces! {
    a_leaf_starts_once_and_is_ticked_until_it_ends(s) { Do('a') }
    "a:RRSF" => ["R +a a", "R a", "S a", "F +a a"];

    a_leaf_is_any_expression_whose_type_can_be_read_or_is_given(s) {
        sequence {
            far::Pair::<u8> { first: 1, second: 2 },
            far::Pair::<char>::new('x', 'y').swapped(),
            READY_MADE as Do,
            wait('w') as Do,
        }
    } "" => ["S ~12 ~yx +k k +w w"];

    arguments_are_evaluated_at_each_start_and_not_on_resuming(s) { Do(char::from(b'a' + s.number('n'))) }
    "n:01 a:RS" => ["R n? +a a", "S a", "S n? +b b"];

    condition_is_its_bool(s) { condition(s.check('c')) }
    "c:SF" => ["S c?", "F c?"];

    action_of_unit_succeeds(s) { action(s.note('n')) }
    "" => ["S ~n"];

    action_of_bool_succeeds_or_fails(s) { action(s.check('c')) }
    "c:SF" => ["S c?", "F c?"];

    action_of_result_succeeds_or_fails(s) { action(if s.check('c') { Ok(1) } else { Err("no") }) }
    "c:SF" => ["S c?", "F c?"];

    action_of_status_is_evaluated_on_each_tick(s) { sequence { Do('a'), action(s.act('x')) } }
    "x:RRF" => ["R +a a x", "R x", "F x"];

    action_with_a_semicolon_discards_its_value(s) { action(s.check('c');) }
    "c:F" => ["S c?"];

    action_may_diverge(s) { selector { Do('a'), action(todo!()), action(std::process::exit(1)) } }
    "" => ["S +a a"];

    success_succeeds(s) { success } "" => ["S", "S"];
    failure_fails(s) { failure } "" => ["F", "F"];
    running_runs(s) { running } "" => ["R", "R", "-", "R"];

    wait_until_runs_while_false(s) { wait_until(s.check('c')) }
    "c:FFS" => ["R c?", "R c?", "S c?"];
}
