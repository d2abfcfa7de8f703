use bt_runtime::behavior_tree;

behavior_tree! {
    struct Guard {
        each {
            condition(true)
            action(());
            "twin": success,
            "twin": failure,
            bare: success,
            "no colon" success,
            if true { success },
        }
    }
}

fn main() {}
