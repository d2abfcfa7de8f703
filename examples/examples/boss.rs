//! Events with priorities: a hit interrupts the patrol, death interrupts the stagger, and a weaker
//! hit is handed back.

use bt_runtime::{Action, Rejected, Status, behavior_tree};

#[derive(Debug, PartialEq)]
enum Event {
    Hit { damage: i32 },
    Died,
}

#[derive(Default)]
struct Lair {
    story: Vec<String>,
}

impl Lair {
    fn tell(&mut self, line: String) {
        println!("  the boss {line}");
        self.story.push(line);
    }
}

/// Plays an animation for a number of ticks.
struct Play(&'static str, i32);

impl Action<Lair> for Play {
    fn start(&mut self, lair: &mut Lair) {
        lair.tell(format!("starts to {}", self.0));
    }

    fn tick(&mut self, _: &mut Lair) -> Status {
        self.1 -= 1;
        if self.1 > 0 { Status::Running } else { Status::Success }
    }

    fn halt(&mut self, lair: &mut Lair) {
        lair.tell(format!("ceases to {}", self.0));
    }
}

behavior_tree! {
    struct Boss(lair: &mut Lair) {
        loop { Play("patrol", 20) }
        on Event {
            Event::Hit { damage } if *damage > 10, priority(*damage) => sequence {
                Play("stagger", *damage / 5),
                Play("roar", 2),
            },
            Event::Died, priority(1000) => sequence { Play("collapse", 1), running },
        }
    }
}

fn main() {
    let (mut boss, mut lair) = (Boss::new(), Lair::default());
    boss.tick(&mut lair);

    let mut send = |event| {
        println!("{event:?}");
        let answer = boss.send(event, &mut lair);
        println!("  send returns {answer:?}");
        boss.tick(&mut lair);
        answer
    };
    let hit = |damage| Event::Hit { damage };
    assert_eq!(send(hit(3)), Err(Rejected::Unmatched(hit(3))));
    assert_eq!(send(hit(40)), Ok(None));
    assert_eq!(send(hit(15)), Err(Rejected::Busy(hit(15))));
    assert_eq!(send(Event::Died), Ok(Some(hit(40))));

    assert_eq!(
        lair.story,
        ["starts to patrol", "ceases to patrol", "starts to stagger", "ceases to stagger", "starts to collapse"]
    );
}

#[test]
fn runs() {
    main();
}
