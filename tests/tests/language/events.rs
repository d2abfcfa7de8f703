use bt_runtime::{Receive, Rejected, Status, Wake, behavior_tree};

use crate::stage::{Do, Stage};
use Event::{Died, Hit, Said};

/// Neither `Clone` nor `Copy`: a tree must hand back the very event.
#[derive(Debug, PartialEq)]
enum Event {
    Hit { damage: i32 },
    Said(String),
    Died,
}

behavior_tree! {
    struct Boss(s: &mut Stage) {
        sequence { Do('p'), Do('q') }
        on Event {
            Hit { damage } if *damage != 0, priority(*damage) => sequence { Do('h'), action(s.note(damage)) },
            Said(words) => action(s.note(words)),
            Event::Died, priority(1000) => Do('d'),
        }
    }

    struct Bell(s: &mut Stage) {
        on Event { Event::Died => Do('d') }
    }
}

fn patrolling() -> (Boss, Stage) {
    let (mut boss, mut stage) = (Boss::new(), Stage::new("q:R h:RS d:F"));
    stage.expect(&mut boss, &["R +p p +q q"]);
    (boss, stage)
}

#[test]
fn an_event_halts_at_once_starts_on_the_next_tick_and_keeps_its_bindings() {
    let (mut boss, mut stage) = patrolling();
    assert_eq!(boss.send(Hit { damage: 5 }, &mut stage), Ok(None));
    assert_eq!((stage.calls().as_str(), boss.status(), boss.wake()), ("!q", None, Wake::Now));
    stage.expect(&mut boss, &["R +h h", "S h ~5"]);
    assert_eq!(boss.event(), None);
    stage.expect(&mut boss, &["R +p p +q q"]);
}

#[test]
fn a_higher_event_hands_back_the_one_that_it_displaces() {
    let (mut boss, mut stage) = patrolling();
    boss.send(Hit { damage: 5 }, &mut stage).unwrap();
    assert_eq!(boss.send(Hit { damage: 6 }, &mut stage), Ok(Some(Hit { damage: 5 })));
    stage.expect(&mut boss, &["R !q +h h"]);
    assert_eq!(boss.send(Died, &mut stage), Ok(Some(Hit { damage: 6 })));
    stage.expect(&mut boss, &["F !h +d d"]);
}

#[test]
fn an_equal_or_lower_event_is_handed_back_as_busy() {
    let (mut boss, mut stage) = patrolling();
    boss.send(Hit { damage: 5 }, &mut stage).unwrap();
    for damage in [5, 4] {
        assert_eq!(boss.send(Hit { damage }, &mut stage), Err(Rejected::Busy(Hit { damage })));
    }
    assert_eq!(boss.event(), Some(&Hit { damage: 5 }));
}

#[test]
fn an_unmatched_event_is_handed_back_and_disturbs_nothing() {
    let (mut boss, mut stage) = patrolling();
    assert_eq!(boss.send(Hit { damage: 0 }, &mut stage), Err(Rejected::Unmatched(Hit { damage: 0 })));
    stage.expect(&mut boss, &["R q"]);
}

#[test]
fn even_the_lowest_event_outranks_the_main_root_and_no_priority_is_zero() {
    let (mut boss, mut stage) = patrolling();
    assert_eq!(boss.send(Hit { damage: i32::MIN }, &mut stage), Ok(None));
    boss.send(Hit { damage: -1 }, &mut stage).unwrap();
    assert_eq!(boss.send(Said("hi".into()), &mut stage), Ok(Some(Hit { damage: -1 })));
    assert_eq!(boss.send(Hit { damage: 1 }, &mut stage), Ok(Some(Said("hi".into()))));
}

#[test]
fn cancelling_hands_the_event_back_and_halting_drops_it() {
    let (mut boss, mut stage) = patrolling();
    assert_eq!(boss.cancel_event(&mut stage), None);
    stage.expect(&mut boss, &["R q"]);
    boss.send(Hit { damage: 5 }, &mut stage).unwrap();
    stage.expect(&mut boss, &["R !q +h h"]);
    assert_eq!(boss.cancel_event(&mut stage), Some(Hit { damage: 5 }));
    stage.expect(&mut boss, &["R !h +p p +q q"]);
    boss.send(Died, &mut stage).unwrap();
    stage.expect(&mut boss, &["- !q", "R +p p +q q"]);
}

#[test]
fn a_tree_without_a_main_root_sleeps_until_an_event() {
    let (mut bell, mut stage) = (Bell::new(), Stage::new(""));
    assert_eq!((bell.tick(&mut stage), bell.wake()), (Status::Running, Wake::OnEvent));
    assert_eq!(Receive::send(&mut bell, Died, &mut stage), Ok(None));
    stage.expect(&mut bell, &["S +d d", "R"]);
}

#[test]
fn an_inner_binding_hides_the_events() {
    behavior_tree! {
        struct Echo(s: &mut Stage) {
            on (u8, u8) {
                (id, other) => reactive if let Some(id) = id.checked_add(1) { action(s.note(id + other)) } else { running },
            }
        }
    }

    let (mut echo, mut stage) = (Echo::new(), Stage::new(""));
    echo.send((1, 10), &mut stage).unwrap();
    stage.expect(&mut echo, &["S ~12"]);
}

#[test]
fn constants_and_strings_are_patterns() {
    const HELP: &str = "help";
    behavior_tree! {
        struct Shell { on &'static str { "quit" | "exit" => failure, HELP => success } }
    }

    let mut shell = Shell::new();
    assert_eq!((shell.send("exit"), shell.tick()), (Ok(None), Status::Failure));
    assert_eq!((shell.send("help"), shell.tick()), (Ok(None), Status::Success));
    assert_eq!(shell.send("stay"), Err(Rejected::Unmatched("stay")));
}
