use bt_runtime::behavior_tree;

struct Npc;
struct Robot;
struct Plain;

behavior_tree! {
    struct Patrol(npc: &mut Npc) { let reach: u32 = 1; success }
    struct Dock(robot: &mut Robot) { success }

    struct Sentry(npc: &mut Npc) {
        each {
            subtree(Patrol { raech: 2 }),
            subtree(Patrol { reach => nowhere }),
            subtree(Patrol::new()),
            subtree(Dock),
        }
    }

    struct NoTree(npc: &mut Npc) { subtree(Plain) }

    struct Itself { invert { subtree(Itself) } }
    struct Ping { subtree(Pong) }
    struct Pong { subtree(Ping) }
}

fn main() {}
