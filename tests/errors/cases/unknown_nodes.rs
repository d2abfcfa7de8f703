use bt_runtime::behavior_tree;

behavior_tree! {
    struct Guard {
        sequence {
            sequnce { success },
            fallback { success },
            inverter { success },
            repeater(3) { success },
            reactive fallback { success },
            reactiv selector { success },
            persistent selector { success },
            Fallback { condition(true), Flee },
            flee(3),
            nav::flee(3),
            RUN_HOME,
            42,
        }
    }
}

fn main() {
    // The type is still there, so its uses add no errors.
    let mut guard = Guard::new();
    guard.tick();
    guard.halt();
}
