use bt_runtime::behavior_tree;

macro_rules! bail {
    () => {
        return bt_runtime::Status::Failure
    };
}

behavior_tree! {
    struct Guard {
        each {
            action(return bt_runtime::Status::Success),
            condition("1".parse::<u8>()? > 0),
            action(break),
            action(async {}.await),
            action(if false { bail!() }),
        }
    }
}

fn main() {}
