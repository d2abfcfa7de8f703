/// Random numbers, as a context gives them to `chance`, `random` and `shuffled`.
///
/// How many numbers each node draws, and what it does with them, never changes, so a seed gives
/// the same run on every platform and in every release.
///
/// ```
/// use bt_runtime::{Random, SeededRandom};
///
/// struct World { dice: SeededRandom }
///
/// impl Random for World {
///     fn random_u32(&mut self) -> u32 { self.dice.random_u32() }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`chance`, `random` and `shuffled` need random numbers, and the context `{Self}` has none",
    label = "this node asks the context for a random number",
    note = "add `impl bt_runtime::Random for {Self}`; its `random_u32` can draw from a `SeededRandom` field"
)]
pub trait Random {
    /// A number drawn evenly from all of `u32`.
    fn random_u32(&mut self) -> u32;
}

/// A small generator whose sequence is fixed by its seed. It is not for secrets.
///
/// Each number is the high half of the next output of `SplitMix64`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct SeededRandom(u64);

impl SeededRandom {
    /// The generator for `seed`. Neighbouring seeds give unrelated sequences.
    #[must_use]
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }
}

impl Random for SeededRandom {
    #[inline]
    fn random_u32(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) >> 32) as u32
    }
}

/// Any `rand_core` generator, or a borrow of one, as a [`Random`].
#[cfg(feature = "rand_core")]
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct RandCore<R>(pub R);

#[cfg(feature = "rand_core")]
impl<R: rand_core::Rng> Random for RandCore<R> {
    #[inline]
    fn random_u32(&mut self) -> u32 {
        self.0.next_u32()
    }
}
