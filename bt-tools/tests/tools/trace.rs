use bt_runtime::behavior_tree;
use bt_tools::Trace;

behavior_tree! {
    struct Rest { "nap\ntime": running }

    struct Guard(hurt: &mut bool) {
        reactive selector {
            "flee": sequence { condition(*hurt), running },
            subtree(Rest),
        }
    }
}

#[test]
fn a_trace_shows_each_report_in_order_through_subtrees() {
    let (mut guard, mut trace) = (Guard::new(), Trace::new());
    guard.tick_observed(&mut false, &mut trace);
    let first = "\
reactive selector: start
  flee: start
    condition(*hurt): start, Failure
  flee: Failure
  subtree(Rest): start
    nap time: start, Running
  subtree(Rest): Running
reactive selector: Running
";
    assert_eq!(trace.take(), first);

    guard.halt_observed(&mut false, &mut trace);
    let halt = "    nap time: halt\n  subtree(Rest): halt\nreactive selector: halt\n";
    assert_eq!(trace.to_string(), halt);
}

#[test]
fn a_trace_of_leaves_has_nothing_else() {
    let (mut guard, mut trace) = (Guard::new(), Trace::leaves());
    guard.tick(&mut false);
    guard.tick_observed(&mut true, &mut trace);
    guard.tick_observed(&mut true, &mut trace);
    let expected = "\
condition(*hurt): start, Success
running: start, Running
nap time: halt
running: Running
";
    assert_eq!(trace.as_str(), expected);
}
