//! The features `log` and `rand_core`.

use std::convert::Infallible;
use std::sync::Mutex;

use bt_runtime::{Log, RandCore, Status, behavior_tree};

struct Journal(Mutex<Vec<String>>);

impl log::Log for Journal {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        let line = format!("{} {} {}", record.target(), record.level(), record.args());
        self.0.lock().unwrap().push(line);
    }

    fn flush(&self) {}
}

#[test]
fn the_log_leaf_writes_once_at_its_level_and_succeeds() {
    static JOURNAL: Journal = Journal(Mutex::new(Vec::new()));

    behavior_tree! {
        struct Lap {
            let laps: u32 = 3;
            sequence { Log::warn("low fuel"), Log::trace("unheard"), Log::info(format_args!("lap {laps}")) }
        }
    }

    log::set_logger(&JOURNAL).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    assert_eq!(Lap::new().tick(), Status::Success);
    assert_eq!(*JOURNAL.0.lock().unwrap(), ["behavior_tree WARN low fuel", "behavior_tree INFO lap 3"]);
}

/// Gives the lowest and the highest number in turn.
struct Seesaw(u32);

impl rand_core::TryRng for Seesaw {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0 = !self.0;
        Ok(self.0)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        unreachable!("a tree draws 32 bits at a time")
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Infallible> {
        unreachable!("a tree draws 32 bits at a time")
    }
}

#[test]
fn a_rand_core_generator_plugs_in_owned_or_borrowed() {
    behavior_tree! { struct Coin<R>(dice: &mut R) { chance(0.5) } }

    let (mut coin, mut owned) = (Coin::new(), RandCore(Seesaw(0)));
    assert_eq!(coin.tick(&mut owned), Status::Failure);
    assert_eq!(coin.tick(&mut RandCore(&mut owned.0)), Status::Success);
    assert_eq!(coin.tick(&mut owned), Status::Failure);
}
