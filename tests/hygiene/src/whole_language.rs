//! Every construct in a public tree, over a private context and private leaves.

use core::time::Duration;

use serde::{Deserialize, Serialize};
use trees::{behavior_tree, Action, Children, Clock, Control, Random, Status};

#[derive(Debug, Default)]
struct Npc {
    target: Option<u8>,
    seen: u32,
}

impl Clock for Npc {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl Random for Npc {
    fn random_u32(&mut self) -> u32 {
        0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct Step(u8);

impl<C> Action<C> for Step {
    fn tick(&mut self, _: &mut C) -> Status {
        Status::Success
    }
}

impl<C> Control<C> for Step {
    fn tick<K: Children<C>>(&mut self, ctx: &mut C, children: &mut K) -> Status {
        children.tick(self.0.into(), ctx)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Event {
    Hit { damage: i32, by: u8 },
    Died,
}

behavior_tree! {
    /// A subtree with no context.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
    pub struct Inner { let r#type: u32 = 1; action(r#type += 1) }

    /// One of each node.
    #[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
    pub struct Everything(npc: &mut Npc) {
        /// Has a doc of its own.
        let laps: u32 = 2;
        let step: Step = Step(1);
        let pause: Duration = 0s;
        each {
            "回家 now": Step(0),
            reactive selector {
                sequence { condition(npc.seen == 1), Step(1) },
                sequence { condition(npc.seen == 2), timeout(pause) { Step(2) } },
                sequence { condition(npc.seen == 3), subtree(Inner) },
                sequence { condition(npc.seen == 4), action(todo!()) },
                sequence { condition(npc.seen == 5), parallel(success = any) { Step(3), running } },
                sequence { condition(npc.seen == 6), custom(Step(0)) { Step(4) } },
                success,
            },
            reactive sequence { wait(0ms), wait_until(laps > 0), chance(1) },
            parallel each { Step(5) with (&laps, &mut step), invert { failure } },
            persistent sequence { force_success { force_failure { success } }, once { success } },
            shuffled selector { failure, action(u8::try_from(laps);) },
            random { 1 => success, laps => failure },
            reactive utility { 1 => cooldown(1s) { success }, 0.5 => failure },
            reactive if let Some(target) = npc.target { Step(target) } else if npc.seen > 9 { failure } else { success },
            reactive match npc.target { Some(target) if target > 1 => action(npc.seen += u32::from(target)), _ => success },
            repeat(1) { retry(laps) { loop(1) { finally(npc.seen += 10) { step as Step } } } },
            custom(Step(0)) with (&mut laps) { subtree(Inner { r#type: laps, r#type => laps }) },
        }
        on Event {
            Event::Hit { damage, by } if *damage > 0, priority(*damage) => finally(laps = u32::from(*by)) { Step(*by) },
            _ => running,
        }
    }
}

/// Runs the tree to its end, and then through an event. Returns `laps` after each.
#[must_use]
pub fn run() -> Option<(u32, u32)> {
    let (mut tree, mut npc) = (Everything::default(), Npc::default());
    let first = (tree.tick(&mut npc) == Status::Success).then(|| tree.blackboard().laps)?;
    let displaced = tree.send(Event::Died, &mut npc).and_then(|_| tree.send(Event::Hit { damage: 1, by: 7 }, &mut npc));
    (displaced == Ok(Some(Event::Died)) && tree.tick(&mut npc) == Status::Success)
        .then(|| (first, tree.blackboard().laps))
}

#[test]
fn every_node_runs() {
    assert_eq!(run(), Some((3, 7)));
}
