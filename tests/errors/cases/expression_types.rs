use bt_runtime::behavior_tree;

enum Mood {
    Calm,
    Angry,
}

struct Npc {
    health: u32,
    mood: Mood,
}

behavior_tree! {
    struct Guard(npc: &mut Npc) {
        each {
            condition(npc.health),
            wait_until(npc.health),
            if npc.health { success } else { failure },
            action(npc.health + 1),
            repeat(npc.health > 1) { success },
        }
    }

    struct Moody(npc: &mut Npc) {
        match npc.mood { Mood::Calm => success }
    }

    struct HalfTyped(npc: &mut Npc) {
        sequence { condition(npc.), success }
    }
}

fn main() {}
