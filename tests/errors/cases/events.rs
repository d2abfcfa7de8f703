use bt_runtime::behavior_tree;

enum Event {
    Hit(i32),
    Died,
}

behavior_tree! {
    struct Empty { on Event {} }
    struct Twice { on Event { Event::Died => success } on Event { Event::Died => success } }
    struct Rank { on Event { Event::Died, rank(1) => success } }
    struct Fraction { on Event { Event::Died, priority(0.5) => success } }
    struct ByReference { on Event { Event::Hit(damage), priority(damage) => success } }
}

fn main() {}
