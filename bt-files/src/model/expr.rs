//! What a file can compute and do without a node of the user's.

use crate::{Span, Value, Word};

/// Something that is computed while the tree runs.
///
/// Where a node needs a condition, this is any variant but `Scaled`. Where it needs a number (a
/// count, weight, score, probability or priority), it is a `Variable`, an `EventField` or `Scaled`,
/// and is cast as Rust's `as` does. Where it needs a duration, it is `Scaled`, or else names a
/// duration.
#[derive(Debug, Clone)]
pub enum Expr {
    /// A constant.
    Constant(Value, Span),
    /// A variable, written `{speed}`.
    Variable(Word),
    /// A field of the event that started this root, written `{event.damage}`.
    EventField(Word),
    /// A number in a `Variable` or an `EventField`, read in a unit.
    Scaled(Box<Expr>, Scale),
    /// Whether an optional variable holds a value.
    Exists(Word),
    /// Compares a `Variable` or an `EventField`, on the left, with one of those or a `Constant`.
    Compare(Box<Expr>, Comparison, Box<Expr>),
    /// The opposite of a condition.
    Not(Box<Expr>),
    /// Whether every condition holds. There is at least one.
    All(Vec<Expr>),
    /// Whether some condition holds. There is at least one.
    Any(Vec<Expr>),
}

/// How a number becomes a duration or a count. Unless the variant says otherwise, a negative number
/// or NaN is zero, and one that is too large is the maximum.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// A duration in seconds.
    Seconds,
    /// A duration in milliseconds.
    Milliseconds,
    /// A duration in milliseconds, where zero or less is `Duration::MAX`.
    MillisecondsOrForever,
    /// A count, where -1 is `u32::MAX`.
    CountOrForever,
}

/// How two values are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// A list holds the item, or a string holds the text.
    Contains,
}

/// What an `action` or a `finally` does. It succeeds unless [`Operation`] says otherwise.
#[derive(Debug, Clone)]
pub enum Effect {
    /// Writes its pieces one after another: constant text, variables and event fields.
    Log(Level, Vec<Expr>),
    /// Gives a variable a `Constant`, a copy of a `Variable` or `EventField`, or `Not` of itself.
    Set(Word, Expr),
    /// Changes a variable by a `Constant`, a `Variable` or an `EventField`.
    Modify(Word, Operation, Expr),
    /// Gives a variable its type's `Default`.
    Clear(Word),
}

/// How `modify` changes a variable. Integers saturate. To divide by zero, or to take the remainder,
/// fails and changes nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    /// Numbers, durations or vectors.
    Add,
    /// Numbers, durations or vectors.
    Subtract,
    /// Numbers.
    Multiply,
    /// Numbers.
    Divide,
    /// Numbers, as Rust's `%`.
    Remainder,
    /// Keeps the lesser of two numbers or durations.
    Min,
    /// Keeps the greater of two numbers or durations.
    Max,
    /// Adds an item to the end of a list, or text to the end of a string.
    Append,
    /// Takes every equal item out of a list.
    Remove,
}

/// The level of a log message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "as in the `log` crate")]
pub enum Level {
    Error,
    Warn,
    Info,
    Debug,
    Trace,
}

impl Expr {
    /// Where it is written.
    #[must_use]
    pub fn span(&self) -> &Span {
        match self {
            Self::Constant(_, span) => span,
            Self::Variable(word) | Self::EventField(word) | Self::Exists(word) => &word.span,
            Self::Scaled(inner, _) | Self::Not(inner) | Self::Compare(inner, ..) => inner.span(),
            Self::All(parts) | Self::Any(parts) => parts[0].span(),
        }
    }
}
