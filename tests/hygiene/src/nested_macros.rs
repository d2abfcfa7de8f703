//! The macro inside `macro_rules!`, and inside a function.

use serde::{Deserialize, Serialize};
use trees::{behavior_tree, Action, ManualClock, Status};

/// Succeeds if it holds `true`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Holds(pub bool);

impl<C> Action<C> for Holds {
    fn tick(&mut self, _: &mut C) -> Status {
        self.0.into()
    }
}

macro_rules! tree_of {
    ($(#[$meta:meta])* $vis:vis $name:ident($ctx:ident: $ty:ty), $label:literal, $leaf:expr, $path:path, $sum:expr, $count:literal, $pause:expr, $pattern:pat, $($node:tt)*) => {
        behavior_tree! {
            $(#[$meta])*
            #[derive(Serialize, Deserialize)]
            $vis struct $name($ctx: &mut $ty) {
                let total: u32 = $sum * 2;
                sequence {
                    $label: $leaf,
                    $path(total == $sum * 2 && total == 6),
                    repeat($count) { wait($pause) },
                    parallel(success = $count) { match total { $pattern => success, _ => failure } },
                    $($node)*
                }
            }
        }
    };
}

tree_of!(
    /// Made of fragments.
    #[derive(Debug)]
    pub Fragments(clock: ManualClock), "first", Holds(true), Holds, 1 + 2, 1, 0s, 5..=6,
    condition(*clock == ManualClock::new())
);

#[test]
fn fragments_keep_their_meaning() {
    assert_eq!(Fragments::new().tick(&mut ManualClock::new()), Status::Success);
}

#[test]
fn a_tree_can_be_local_to_a_function() {
    const LIMIT: u32 = 2;
    #[derive(Debug)]
    struct Local;
    impl Action<u32> for Local {
        fn tick(&mut self, count: &mut u32) -> Status {
            *count += 1;
            Status::Success
        }
    }
    behavior_tree! {
        #[derive(Debug)]
        #[cfg_attr(test, derive(Default))]
        struct Here(count: &mut u32) { repeat(LIMIT) { Local } }

        #[cfg(not(test))]
        struct Gone { Missing }
    }
    let (mut tree, mut count) = (Here::new(), 0);
    assert_eq!([tree.tick(&mut count), tree.tick(&mut count)], [Status::Running, Status::Success]);
    assert_eq!(count, 2);
}
