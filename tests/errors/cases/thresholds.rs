use bt_runtime::behavior_tree;

behavior_tree! {
    struct Guard {
        each {
            parallel(success = 3) { success, success },
            parallel(failure = 0) { success },
            parallel(success = most) { success },
            parallel(sucess = all) { success },
            parallel(success = all, success = any) { success },
            parallel each(failure = 1) { success },
            parallel(2) { success, success },
        }
    }
}

fn main() {}
