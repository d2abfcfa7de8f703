use std::future::{pending, ready};
use std::rc::Rc;
use std::time::Duration;

use bt_runtime::future::{Await, AwaitInto, LocalAwait, LocalAwaitInto, Runner, run};
use bt_runtime::{Action, Status, Wake, behavior_tree};

use crate::executor::World;

behavior_tree! {
    #[derive(Debug)]
    struct Nap(world: &mut World) {
        finally(world.note("finally")) { Await::new(world.sleep(2s)) }
    }
}

#[test]
fn a_plain_loop_polls_on_each_tick_and_is_never_told_to_sleep() {
    let (mut nap, mut world) = (Nap::new(), World::default());
    for expected in [Status::Running, Status::Running, Status::Success] {
        assert_eq!(nap.tick(&mut world), expected);
        assert_eq!(nap.wake(), Wake::Now);
        world.state().now += Duration::from_secs(1);
    }
}

#[test]
fn a_halt_cancels_the_future_before_the_finally_above_it() {
    let (mut nap, mut world) = (Nap::new(), World::default());
    nap.tick(&mut world);
    nap.halt(&mut world);
    assert_eq!(world.state().log, ["cancelled", "finally"]);
}

#[test]
fn each_kind_of_output_becomes_a_status() {
    let leaves = [
        (Await::new(ready(())), Status::Success),
        (Await::new(ready(true)), Status::Success),
        (Await::new(ready(false)), Status::Failure),
        (Await::new(ready(Ok::<_, ()>(1))), Status::Success),
        (Await::new(ready(Err::<(), _>(1))), Status::Failure),
        (Await::new(ready(Status::Success)), Status::Success),
        (Await::new(ready(Status::Running)), Status::Failure),
    ];
    for (mut leaf, status) in leaves {
        assert_eq!(leaf.tick(&mut ()), status);
        assert_eq!(leaf.tick(&mut ()), Status::Failure, "it has ended");
    }
}

#[test]
fn a_success_stores_the_value_and_clears_the_error() {
    behavior_tree! {
        struct Fetch(reply: &mut Result<u32, char>) {
            let value: u32 = 1;
            let error: Option<char>;
            AwaitInto::<u32, char>::new(ready(*reply)) with (&mut value, &mut error)
        }
    }
    let mut fetch = Fetch::new();
    let mut tick = |mut reply| {
        let status = fetch.tick(&mut reply);
        (status, fetch.blackboard().value, fetch.blackboard().error)
    };
    assert_eq!(tick(Err('x')), (Status::Failure, 1, Some('x')));
    assert_eq!(tick(Ok(5)), (Status::Success, 5, None));
}

#[test]
fn async_blocks_and_futures_that_are_not_send_are_leaves() {
    behavior_tree! {
        struct Local {
            let shared: Rc<u32>;
            sequence {
                LocalAwaitInto::<Rc<u32>, ()>::new(ready(Ok(Rc::new(4)))) with (&mut shared),
                LocalAwait::new({
                    let copy = Rc::clone(&shared);
                    async move {
                        let three = ready(Ok::<_, ()>(3)).await?;
                        if *copy > three { Ok(()) } else { Err(()) }
                    }
                }),
            }
        }
    }
    assert_eq!(Local::new().tick(), Status::Success);
}

#[test]
fn the_tree_and_its_run_can_cross_threads() {
    fn component<T: Send + Sync + 'static>(_: &T) {}
    let mut nap = Nap::new();
    component(&nap);
    let world = World::default();
    let mut ctx = world.clone();
    let task = run(&mut nap, &mut ctx, world.timer());
    let status = std::thread::scope(|scope| scope.spawn(|| world.block_on(task)).join());
    assert_eq!(status.unwrap(), Some(Status::Success));
}

#[test]
fn a_tree_ticked_by_hand_inside_an_awaited_one_is_not_told_to_sleep() {
    behavior_tree! {
        struct Inner { Await::new(pending::<()>()) }

        struct Outer(inner: &mut Inner) {
            sequence { action(inner.tick();), condition(inner.wake() == Wake::Now) }
        }
    }
    let (mut outer, mut inner) = (Outer::new(), Inner::new());
    let status = World::default().block_on(Runner::untimed(&mut outer, &mut inner).finish());
    assert_eq!(status, Some(Status::Success));
}
