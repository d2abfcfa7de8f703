use log::Level;

use crate::{Action, Status};

/// A leaf that writes a message to the `log` facade, under the target `behavior_tree`, and succeeds.
///
/// The message is written when the leaf is built, so it may borrow variables and allocates nothing.
///
/// ```
/// use bt_runtime::{Log, Status, behavior_tree};
///
/// behavior_tree! {
///     struct Lap {
///         let laps: u32 = 0;
///         sequence { Log::debug("off we go"), Log::info(format_args!("lap {laps}")) }
///     }
/// }
///
/// assert_eq!(Lap::new().tick(), Status::Success);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Log(());

macro_rules! levels {
    ($($name:ident: $level:ident),*) => {$(
        #[doc = concat!("Logs `message` at the `", stringify!($level), "` level.")]
        pub fn $name(message: impl core::fmt::Display) -> Self {
            log::log!(target: "behavior_tree", Level::$level, "{message}");
            Self(())
        }
    )*};
}

impl Log {
    levels!(error: Error, warn: Warn, info: Info, debug: Debug, trace: Trace);
}

impl<C: ?Sized> Action<C> for Log {
    #[inline]
    fn tick(&mut self, _: &mut C) -> Status {
        Status::Success
    }
}
