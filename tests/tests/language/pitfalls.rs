//! Situations in which behaviour trees are known to surprise their users.

use bt_runtime::inspect::{Describe, Node, Observer};
use bt_runtime::{Status, behavior_tree};

use crate::controls::InOrder;
use crate::stage::{Do, Stage};

behavior_tree! {
    struct TakesMotors(s: &mut Stage) { sequence { condition(s.check('c')), Do('M') } }

    struct Inner(s: &mut Stage) { Do('a') }

    struct Counter(s: &mut Stage) {
        let runs: u32 = 0;
        sequence { once { Do('o') }, action(runs += 1), action(s.note(runs)) }
    }
}

traces! {
    a_reactive_if_releases_the_motors_before_the_new_action_takes_them(s) {
        reactive if s.check('c') { Do('n') } else { Do('o') }
    } "c:FS n:R o:R" => ["R c? +o o", "R c? !o +n n"];

    an_exclusive_leaf_takes_the_motors_after_they_are_released(s) {
        reactive selector { sequence { condition(s.check('c')), Do('M') }, Do('o') }
    } "c:FS M:R o:R" => ["R c? +o o", "R c? !o +M M"];

    an_exclusive_leaf_displaces_from_inside_a_subtree_a_parallel_and_a_custom_node(s) {
        reactive selector { parallel { custom(InOrder) { subtree(TakesMotors) } }, Do('o') }
    } "c:FS M:R o:R" => ["R c? +o o", "R c? !o +M M"];

    a_failed_try_of_a_higher_branch_leaves_the_running_leaf_alone(s) {
        reactive selector { sequence { condition(s.check('c')), Do('M') }, Do('p'), Do('o') }
    } "c:F p:F o:R" => ["R c? +p p +o o", "R c? +p p o", "R c? +p p o"];

    back_chaining_halts_the_later_step_when_its_precondition_is_lost(s) {
        reactive sequence { selector { condition(s.check('d')), Do('g') }, Do('o') }
    } "d:FSF g:RS o:R" => ["R d? +g g", "R g +o o", "R d? o", "R d? +g g !o"];

    a_halt_passes_through_every_kind_of_parent_once(s) {
        invert { force_success { force_failure { repeat(2) { retry(2) { loop { timeout(9s) { cooldown(1s) {
        once { finally(s.note('n')) { custom(InOrder) { parallel { parallel each { each { random {
        utility { 1.0 => persistent sequence { shuffled selector { reactive if true { subtree(Inner) } } } }
        } } } } } } } } } } } } } } }
    } "a:R" => ["R +a a", "R a", "- !a ~n", "-"];

    a_finishing_parallel_halts_the_rest_in_source_order(s) {
        parallel(success = any) { Do('a'), sequence { Do('b'), Do('c') }, Do('d'), Do('e') }
    } "a:R b:RS c:R d:RS e:R" => ["R +a a +b b +d d +e e", "S a b +c c d !a !c !e"];

    a_leaf_that_finished_or_never_started_gets_no_halt(s) { sequence { parallel { Do('a'), Do('b') }, Do('c') } }
    "b:RS" => ["-", "R +a a +b b", "- !b", "S +a a +b b +c c", "-"];

    a_leaf_starts_again_in_each_pass_and_run(s) { repeat(2) { Do('a') } }
    "a:RS" => ["R +a a", "R a", "R +a a", "S a", "R +a a"];

    a_halted_repeat_counts_anew(s) { repeat(2) { success } } "" => ["R", "-", "R", "S"];
    a_halted_retry_counts_anew(s) { retry(2) { failure } } "" => ["R", "-", "R", "F"];
    a_halted_wait_times_anew(s) { wait(2s) } "" => ["R", "-", "R", "R", "S"];
    a_halted_timeout_times_anew(s) { timeout(2s) { running } } "" => ["R", "-", "R", "R", "F"];

    a_displaced_count_begins_anew(s) { reactive selector { Do('a'), repeat(3) { success } } }
    "a:FFRFFF" => ["R +a a", "R +a a", "R +a a", "R a", "R +a a", "S +a a"];

    a_wait_under_a_reactive_parent_keeps_its_timer(s) { reactive sequence { condition(s.check('c')), wait(2s) } }
    "" => ["R c?", "R c?", "S c?"];

    an_earlier_childs_timer_and_count_leave_the_running_childs_alone(s) {
        reactive sequence { timeout(9s) { retry(9) { Do('a') } }, timeout(3s) { retry(5) { failure } } }
    } "" => ["R +a a", "R +a a", "R +a a", "F +a a"];

    an_endless_loop_of_instant_successes_does_not_spin(s) { loop { success } } "" => ["R", "R"];
    an_endless_retry_of_instant_failures_does_not_spin(s) { retry { failure } } "" => ["R", "R"];

    a_parallel_fails_as_soon_as_success_is_out_of_reach(s) {
        parallel(success = 3, failure = all) { Do('a'), Do('b'), Do('c'), Do('d') }
    } "a:R b:F c:F" => ["F +a a +b b +c c !a"];

    time_counts_for_a_cooldown_that_is_not_visited(s) { selector { condition(s.check('c')), cooldown(3s) { Do('a') } } }
    "c:FSSF" => ["S c? +a a", "S c?", "S c?", "S c? +a a"];

    two_uses_of_a_subtree_share_nothing(s) { sequence { subtree(Counter), subtree(Counter) } }
    "" => ["S +o o ~1 +o o ~1", "S ~2 ~2"];
}

#[test]
fn the_failing_leaf_and_its_path_can_be_read() {
    struct FirstFailure(Option<u32>);

    impl Observer for FirstFailure {
        fn result(&mut self, node: Node<'_>, status: Status) {
            if status == Status::Failure {
                self.0.get_or_insert(node.id);
            }
        }
    }

    behavior_tree! {
        struct Errand(s: &mut Stage) { sequence { Do('b'), "fetch": subtree(Inner) } }
    }

    let mut failure = FirstFailure(None);
    Errand::new().tick_observed(&mut Stage::new("a:F"), &mut failure);
    let node = |id: Option<u32>| Errand::DESCRIPTION.node(id?);
    let path: Vec<_> = std::iter::successors(node(failure.0), |below| node(below.parent)).collect();
    assert_eq!(path.iter().map(|node| node.label).collect::<Vec<_>>(), ["Do", "fetch", "sequence"]);
    assert_eq!(path[0].source, "Do('a')");
}
