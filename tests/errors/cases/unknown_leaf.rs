use bt_runtime::behavior_tree;

behavior_tree! {
    struct Guard { sequence { Flee, success } }
}

fn main() {
    Guard::new().tick();
}
