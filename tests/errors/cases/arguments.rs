use bt_runtime::behavior_tree;

struct World;

impl bt_runtime::Random for World {
    fn random_u32(&mut self) -> u32 {
        4
    }
}

behavior_tree! {
    struct Guard(world: &mut World) {
        each {
            condition(),
            action,
            condition(true, false),
            sequence(3) { success },
            repeat(-1) { success },
            retry(2.5) { failure },
            loop("three") { success },
            timeout { success },
            wait(2),
            wait(2sec),
            chance(1.5),
            random { 0 => success, 0 => failure },
            utility { f32::NAN => success },
        }
    }
}

fn main() {}
