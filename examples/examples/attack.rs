//! An enemy attacks the player when in range, and approaches when not.

use bt_runtime::{Action, Status, behavior_tree};

struct Arena {
    distance: u32,
    player_health: u32,
}

struct Attack {
    damage: u32,
}

impl Action<Arena> for Attack {
    fn tick(&mut self, arena: &mut Arena) -> Status {
        arena.player_health -= self.damage;
        println!("attacks: the player has {} health left", arena.player_health);
        Status::Success
    }
}

struct MoveToPlayer;

impl Action<Arena> for MoveToPlayer {
    fn tick(&mut self, arena: &mut Arena) -> Status {
        arena.distance -= 1;
        println!("approaches: {} m to go", arena.distance);
        if arena.distance > 1 { Status::Running } else { Status::Success }
    }
}

behavior_tree! {
    struct Enemy(arena: &mut Arena) {
        selector {
            sequence { condition(arena.distance <= 1), Attack { damage: 10 } },
            MoveToPlayer,
        }
    }
}

fn main() {
    let mut arena = Arena { distance: 4, player_health: 100 };
    let mut enemy = Enemy::new();

    // A running leaf is resumed by the next tick, and a finished tree starts again.
    while enemy.tick(&mut arena) == Status::Running {}
    assert_eq!((arena.distance, arena.player_health), (1, 100));

    assert_eq!(enemy.tick(&mut arena), Status::Success);
    assert_eq!((arena.distance, arena.player_health), (1, 90));
}

#[test]
fn runs() {
    main();
}
