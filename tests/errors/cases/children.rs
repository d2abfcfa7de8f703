use bt_runtime::behavior_tree;

behavior_tree! {
    struct Guard {
        each {
            sequence {},
            selector,
            invert {},
            retry(2) { failure, success },
            condition(true) { success },
            if true { success, failure } else {},
            random { 1 => success, failure },
            utility { success },
        }
    }
}

fn main() {}
