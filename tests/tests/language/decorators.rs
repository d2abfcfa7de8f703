use crate::stage::Do;

traces! {
    invert_swaps_the_results(s) { invert { Do('a') } }
    "a:RSF" => ["R +a a", "F a", "S +a a"];

    force_success_hides_a_failure(s) { force_success { Do('a') } }
    "a:RSF" => ["R +a a", "S a", "S +a a"];

    force_failure_hides_a_success(s) { force_failure { Do('a') } }
    "a:RSF" => ["R +a a", "F a", "F +a a"];

    repeat_counts_successes_and_stops_at_a_failure(s) { repeat(2) { Do('a') } }
    "a:SSSF" => ["R +a a", "S +a a", "R +a a", "F +a a"];

    repeat_without_a_count_runs_until_a_failure(s) { repeat { Do('a') } }
    "a:SSSF" => ["R +a a", "R +a a", "R +a a", "F +a a"];

    retry_counts_failures_and_stops_at_a_success(s) { retry(2) { Do('a') } }
    "a:FFFS" => ["R +a a", "F +a a", "R +a a", "S +a a"];

    retry_without_a_count_runs_until_a_success(s) { retry { Do('a') } }
    "a:FFFS" => ["R +a a", "R +a a", "R +a a", "S +a a"];

    loop_ignores_results(s) { loop(3) { Do('a') } }
    "a:FSF" => ["R +a a", "R +a a", "S +a a"];

    three_passes_of_four_ticks_take_twelve_ticks(s) { loop(3) { sequence { condition(s.check('c')), Do('a'), Do('b') } } }
    "b:RRRS" => [
        "R c? +a a +b b", "R b", "R b", "R b",
        "R c? +a a +b b", "R b", "R b", "R b",
        "R c? +a a +b b", "R b", "R b", "S b",
    ];

    #[allow(deprecated, reason = "the children never run")]
    no_passes_end_at_once(s) { sequence { repeat(0) { Do('a') }, loop(0) { Do('b') }, retry(0) { Do('c') } } }
    "" => ["F"];

    a_count_is_evaluated_once_for_each_run(s) { repeat(s.number('n').into()) { Do('a') } }
    "n:20" => ["R n? +a a", "S +a a", "S n?"];

    once_keeps_its_first_result_and_a_halted_run_does_not_count(s) { once { Do('a') } }
    "a:RFS" => ["R +a a", "- !a", "F +a a", "F", "-", "F"];

    finally_runs_however_its_child_ends(s) { finally(s.note('n')) { Do('a') } }
    "a:SFR" => ["S +a a ~n", "F +a a ~n", "R +a a", "- !a ~n", "-"];

    finally_runs_innermost_first_and_also_between_passes(s) {
        finally(s.note('o')) { finally(s.note('i')) { loop { Do('a') } } }
    } "" => ["R +a a", "- ~i ~o"];

    finally_above_a_reactive_node_outlasts_a_change_of_child(s) {
        finally(s.note('o')) { reactive selector { Do('a'), finally(s.note('i')) { Do('b') } } }
    } "a:FRS b:R" => ["R +a a +b b", "R +a a !b ~i", "S a ~o"];
}

#[test]
fn counts_at_the_edges_of_each_width_are_exact() {
    macro_rules! takes {
        ($($count:tt)*) => {$({
            bt_runtime::behavior_tree! { struct Passes { repeat($count) { success } } }
            let mut tree = Passes::new();
            let ticks = (1..100_000).find(|_| tree.tick() == bt_runtime::Status::Success);
            assert_eq!(ticks, Some($count));
        })*};
    }
    takes!(1 255 256 257 65_535 65_536 65_537);
}
