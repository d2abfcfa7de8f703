use bt_runtime::behavior_tree;

behavior_tree! {
    struct Guard {
        sequense {
            selector {},
            repeat(-1) { invert { success, success } },
            utility { => retry(3) {} },
            "twin": success,
            "twin": failure,
        }
    }
}

fn main() {
    Guard::new().tick();
}
