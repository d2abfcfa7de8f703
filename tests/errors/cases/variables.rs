use bt_runtime::behavior_tree;

use bt_runtime::{Action, Status};

struct Npc {
    home: u32,
}

struct Follow;

impl<C> Action<C> for Follow {
    fn tick(&mut self, _: &mut C) -> Status {
        Status::Success
    }
}

behavior_tree! {
    struct Guard(npc: &mut Npc) {
        let laps: u32 = 0;
        let laps: u32 = 1;
        let reach = 3;
        let home: u32 = npc.home;
        let name: String;
        each {
            action(lapz += 1),
            Follow with (&lapps),
            Follow with (&laps, &mut laps),
            Follow with (laps),
            custom(Follow) with (&laps) { success },
        }
    }

    struct Moved {
        let name: String;
        action(drop(name))
    }
}

fn main() {}
