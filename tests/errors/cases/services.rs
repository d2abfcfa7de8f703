use bt_runtime::behavior_tree;

struct Npc;

behavior_tree! {
    struct Timed(npc: &mut Npc) {
        sequence { success, timeout(2s) { wait(1s) } }
    }

    struct Alone { sequence { wait(1s), wait(2s), chance(0.5) } }

    struct Lucky(npc: &mut Npc) {
        random { chance(0.5), success }
    }
}

fn main() {}
