/// What a node returns from a tick.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// The node finished and reached its goal.
    Success,
    /// The node finished without reaching its goal.
    Failure,
    /// The node needs another tick.
    Running,
}

/// `true` is `Success` and `false` is `Failure`.
impl From<bool> for Status {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}
