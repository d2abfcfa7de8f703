//! The guard as a file.

use bt_loader::Catalogue;
use bt_runtime::files::FileNode;
use bt_runtime::{Action, Status};

use super::{Npc, Walk};
use crate::Contestant;
use crate::loaded::{self, instant};

instant!(IsHurt {}, |npc: Npc| npc.is_hurt());
instant!(SeesEnemy {}, |npc: Npc| npc.sees_enemy());
instant!(IsLucky {}, |npc: Npc| npc.is_lucky());
instant!(Record { value: u8 }, |npc: Npc| {
    npc.ledger.record(value);
    true
});

/// `Walk(npc.enemy_position())`.
#[derive(FileNode)]
struct Chase(#[bt(skip)] i8);

impl Action<Npc> for Chase {
    #[inline]
    fn start(&mut self, npc: &mut Npc) {
        self.0 = npc.enemy_position();
    }

    #[inline]
    fn tick(&mut self, npc: &mut Npc) -> Status {
        Walk(self.0).tick(npc)
    }

    #[inline]
    fn halt(&mut self, npc: &mut Npc) {
        Walk(self.0).halt(npc);
    }
}

pub(super) fn contestant() -> Contestant {
    let catalogue = Catalogue::new()
        .leaf::<IsHurt>()
        .leaf::<SeesEnemy>()
        .leaf::<IsLucky>()
        .leaf::<Record>()
        .leaf::<Chase>()
        .leaf::<Walk>();
    loaded::contestant(catalogue, include_str!("guard.yml"))
}
