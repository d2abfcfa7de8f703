use bt_runtime::behavior_tree;

use bt_runtime::{Action, Status};

struct Npc;
struct Robot;
struct Plain;
struct Drive;

impl Action<Robot> for Drive {
    fn tick(&mut self, _: &mut Robot) -> Status {
        Status::Success
    }
}

behavior_tree! {
    struct Guard(npc: &mut Npc) {
        reactive selector { Plain, Drive, custom(Plain) { success } }
    }
}

fn main() {
    Guard::new().tick(&mut Npc);
}
