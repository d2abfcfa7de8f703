use bt_runtime::behavior_tree;

struct Npc;

behavior_tree! {
    struct NoRoot {}
    struct TwoRoots { success, failure }
    struct Shared(npc: &Npc) { success }
    struct Two(npc: &mut Npc, time: &mut u32) { success }
    struct Anything(npc: &mut impl Sized) { success }
    #[bt(fast)]
    struct Optioned { success }
}

behavior_tree! { sequence { success } }

fn main() {
    NoRoot::new().tick();
    Shared::new().tick(&mut Npc);
}
