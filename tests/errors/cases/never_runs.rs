#![deny(deprecated)]

use bt_runtime::behavior_tree;

behavior_tree! {
    struct Guard {
        each {
            selector { success, failure },
            repeat(0) { success },
            sequence { loop { success }, failure },
        }
    }

    #[allow(deprecated)]
    struct Allowed { sequence { running, success } }
}

fn main() {}
