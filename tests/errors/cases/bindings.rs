use bt_runtime::behavior_tree;

use bt_runtime::Status;

struct Npc {
    target: Option<u32>,
}

behavior_tree! {
    struct Guard(npc: &mut Npc) {
        each {
            if let Some(enemy) = npc.target { invert { condition(enemy > 1) } } else { failure },
            if let Some(enemy) = npc.target { wait_until(enemy > 1) } else { failure },
            if let Some(enemy) = npc.target { action(Status::from(enemy > 1)) } else { failure },
            if let Some(npc) = npc.target { success } else { failure },
        }
    }
}

fn main() {}
