//! The museum's floor: what can be walked, and what can be seen.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// `#` is a wall, `+` the vault's door, and `:` a shadow to hide in.
const PLAN: [&[u8; 38]; 13] = [
    b"######################################",
    b"#:      #           :#:       #      #",
    b"#       #  ##    ##  #        #      #",
    b"#                             +      #",
    b"#       #  ##    ##  #        #      #",
    b"###  ####:           ####  ###########",
    b"#       ######  ######              :#",
    b"#                                    #",
    b"#  ##   ######  ######   ##    ##    #",
    b"# :##   #:           #   ##:   ##    #",
    b"        #  ##    ##  #               #",
    b"#                                    #",
    b"######################################",
];

pub(crate) const EXIT: Spot = Spot(0, 10);
pub(crate) const DOORSTEP: Spot = Spot(29, 3);
pub(crate) const GEM: Spot = Spot(34, 2);
pub(crate) const WIDTH: i32 = 38;
pub(crate) const HEIGHT: i32 = 13;

/// A column and a row, or the step from one to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot(pub(crate) i32, pub(crate) i32);

pub(crate) fn spots() -> impl Iterator<Item = Spot> {
    (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| Spot(x, y)))
}

impl Spot {
    pub(crate) fn tile(self) -> u8 {
        let tile = || PLAN.get(usize::try_from(self.1).ok()?)?.get(usize::try_from(self.0).ok()?);
        tile().copied().unwrap_or(b'#')
    }

    pub(crate) fn is_wall(self) -> bool {
        self.tile() == b'#'
    }

    pub(crate) fn is_shadow(self) -> bool {
        self.tile() == b':'
    }

    pub(crate) fn toward(self, other: Self) -> Self {
        Self(other.0 - self.0, other.1 - self.1)
    }

    pub(crate) fn distance(self, other: Self) -> i32 {
        (other.0 - self.0).abs() + (other.1 - self.1).abs()
    }

    pub(crate) fn has_view_of(self, other: Self) -> bool {
        let Self(dx, dy) = self.toward(other);
        let steps = dx.abs().max(dy.abs());
        let along = |span: i32, step: i32| (2 * span * step + steps).div_euclid(2 * steps);
        (1..=steps).all(|step| !Self(self.0 + along(dx, step), self.1 + along(dy, step)).is_wall())
    }

    /// The first step of the cheapest way to `goal`, where a spot costs 1 plus its `risk`.
    pub(crate) fn step_toward(self, goal: Self, risk: impl Fn(Self) -> i32) -> Option<Self> {
        let mut reached = BTreeSet::from([goal]);
        let mut frontier = BinaryHeap::from([(Reverse(0), goal)]);
        while let Some((Reverse(cost), spot)) = frontier.pop() {
            for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
                let next = Self(spot.0 + dx, spot.1 + dy);
                if next == self {
                    return Some(spot);
                }
                if !next.is_wall() && reached.insert(next) {
                    frontier.push((Reverse(cost + 1 + risk(next)), next));
                }
            }
        }
        None
    }
}
