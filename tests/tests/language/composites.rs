use crate::stage::Do;

traces! {
    sequence_goes_on_in_the_same_tick_and_resumes_in_place(s) { sequence { Do('a'), Do('b'), Do('c') } }
    "b:RSF" => ["R +a a +b b", "S b +c c", "F +a a +b b"];

    selector_goes_on_after_a_failure(s) { selector { Do('a'), Do('b'), Do('c') } }
    "a:F b:RFS c:F" => ["R +a a +b b", "F b +c c", "S +a a +b b"];

    a_selector_succeeds_by_its_second_sequence_when_the_first_fails_its_check(s) {
        selector {
            sequence { condition(s.check('c')), Do('a') },
            sequence { condition(s.check('d')), Do('b') },
        }
    } "c:F" => ["S c? d? +b b"];

    a_fighter_attacks_in_range_and_moves_out_of_it(s) {
        selector { sequence { condition(s.check('r')), Do('a') }, Do('m') }
    } "r:SF" => ["S r? +a a", "S r? +m m"];

    reactive_sequence_checks_again_and_halts_on_a_failure(s) {
        reactive sequence { condition(s.check('c')), Do('a') }
    } "c:SSF a:R" => ["R c? +a a", "R c? a", "F c? !a"];

    reactive_selector_halts_the_old_child_after_the_new_ones_tick(s) { reactive selector { Do('a'), Do('b') } }
    "a:FRFS b:R" => ["R +a a +b b", "R +a a !b", "R a +b b", "S +a a !b"];

    an_exclusive_leaf_that_fails_has_still_displaced_its_sibling(s) {
        reactive selector { sequence { condition(s.check('c')), Do('A') }, repeat(2) { Do('b') } }
    } "c:FFSF A:F b:SRSS" => ["R c? +b b", "R c? +b b", "R c? !b +A A +b b", "S c? +b b"];

    persistent_sequence_goes_back_to_where_it_failed_or_was_halted(s) {
        persistent sequence { Do('a'), Do('b'), Do('c') }
    } "b:FS c:RS" => ["F +a a +b b", "R +b b +c c", "- !c", "S +c c", "F +a a +b b"];

    each_runs_every_child_and_succeeds_if_all_did(s) { each { Do('a'), Do('b'), Do('c') } }
    "a:FS b:RSS" => ["R +a a +b b", "F b +c c", "S +a a +b b +c c"];

    parallel_waits_for_all_and_leaves_finished_children_alone(s) { parallel { Do('a'), Do('b') } }
    "b:RS" => ["R +a a +b b", "S b"];

    parallel_decides_after_each_child(s) { parallel(success = any) { Do('a'), Do('b') } }
    "a:SRS b:R" => ["S +a a", "R +a a +b b", "S a !b"];

    parallel_fails_at_its_failure_threshold(s) { parallel(success = 1, failure = 2) { Do('a'), Do('b'), Do('c') } }
    "a:F b:RF c:R" => ["R +a a +b b +c c", "F b !c"];

    parallel_each_waits_for_all_before_it_counts(s) { parallel each(success = 1) { Do('a'), Do('b') } }
    "a:SF b:RF" => ["R +a a +b b", "S b", "R +a a +b b", "F b"];

    parallel_each_needs_all_by_default(s) { parallel each { Do('a'), Do('b') } }
    "a:FS" => ["F +a a +b b", "S +a a +b b"];

    watchers_run_outermost_first(s) {
        reactive sequence { condition(s.check('o')), sequence { Do('a'), reactive if s.check('i') { Do('b') } } }
    } "b:R" => ["R o? +a a i? +b b", "R o? i? b"];

    a_comma_is_optional_after_a_block(s) { sequence { invert { failure } "named": sequence { Do('a') } Do('b') } }
    "" => ["S +a a +b b"];
}
