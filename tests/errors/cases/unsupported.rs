use bt_runtime::behavior_tree;

enum Event {
    Collide(u8, u8),
}

behavior_tree! {
    #[serde(rename_all = "camelCase")]
    struct Options {
        #[cfg(debug_assertions)]
        let hits: u32;
        #[serde(skip)]
        let cache: u32;
        success
    }

    struct Crash(hit: &mut u8) {
        on Event { Event::Collide(me, other) | Event::Collide(other, me) if *me == 1 => action(*hit = *other) }
    }

    struct Borrower(list: &mut Vec<u8>) {
        reactive if let Some(item) = list.iter().max() { action(println!("{item} of {}", list.len())) } else { running }
    }
}

fn main() {}
