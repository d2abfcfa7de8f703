//! Seeded random trees, as plain data. The build script and the tests both include this module.

mod grow;
mod source;

pub(crate) use grow::{DEFAULT_COUNT, Dice, grow};
pub(crate) use source::source;

/// One tree with its subtrees. A node's index is its id: source order, through subtrees.
#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) name: String,
    pub(crate) nodes: Vec<Node>,
}

impl Plan {
    pub(crate) fn has_events(&self) -> bool {
        matches!(self.nodes[0].kind, Kind::Events { .. })
    }
}

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) parent: Option<usize>,
    pub(crate) children: Vec<usize>,
    /// The subtree node whose variables it sees; `None` for the outermost tree's.
    pub(crate) scope: Option<usize>,
    pub(crate) named: bool,
    /// How often, in thousandths, its script says "yes" rather than "no".
    pub(crate) odds: u32,
}

/// A number that is written out, or that the world gives when asked.
pub(crate) type Number = Option<u32>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Kind {
    Leaf(LeafKind, Argument),
    Condition(Test),
    Action(Effect),
    Success,
    Failure,
    Running,
    /// Durations are in half seconds.
    Wait(Number),
    WaitUntil(Test),
    /// In quarters.
    Chance(Number),
    /// Its one child is the subtree's root. `input` sets its `a`; `output` copies its `b` to `a`.
    Subtree {
        input: Option<Argument>,
        output: bool,
    },
    List {
        sequence: bool,
        order: Order,
    },
    PersistentSequence,
    Each,
    Parallel {
        success: Option<usize>,
        failure: Option<usize>,
    },
    ParallelEach {
        success: Option<usize>,
    },
    Random {
        weights: Option<Vec<Number>>,
    },
    Utility {
        reactive: bool,
        scores: Vec<Number>,
    },
    If {
        reactive: bool,
        tests: Vec<Test>,
    },
    /// `if let Some(bound) = …`
    IfLet {
        reactive: bool,
    },
    /// Arm `n` takes the number `n`, and the last binds any other.
    Match {
        reactive: bool,
    },
    Invert,
    ForceSuccess,
    ForceFailure,
    Repeat(Option<Number>),
    Retry(Option<Number>),
    Loop(Option<Number>),
    Timeout(Number),
    Cooldown(Number),
    Once,
    Finally,
    Custom(ControlKind),
    /// The main root, then the roots of a hard `Hit`, an `Alarm` and any other `Hit`.
    Events {
        has_main: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Plain,
    Reactive,
    Shuffled,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum LeafKind {
    Plain,
    Exclusive,
    Nap,
    Ported,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ControlKind {
    Erratic,
    Kept,
    Ported,
    Patient,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Argument {
    Literal(u32),
    Variable,
    /// What the pattern just above bound.
    Bound,
    /// The damage of the current event.
    Damage,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Test {
    Scripted,
    VariableIsEven,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Increment,
    Bool,
    Result,
    Status,
}

impl Kind {
    /// How the language spells it.
    pub(crate) fn keyword(&self) -> String {
        let reactive_or_not = |reactive: bool, word: &str| format!("{}{word}", if reactive { "reactive " } else { "" });
        let word = match *self {
            Self::List { sequence, order } => {
                let word = if sequence { "sequence" } else { "selector" };
                return match order {
                    Order::Shuffled => format!("shuffled {word}"),
                    _ => reactive_or_not(order == Order::Reactive, word),
                };
            }
            Self::Utility { reactive, .. } => return reactive_or_not(reactive, "utility"),
            Self::If { reactive, .. } | Self::IfLet { reactive } => {
                return reactive_or_not(reactive, "if");
            }
            Self::Match { reactive } => return reactive_or_not(reactive, "match"),
            Self::Leaf(..) => "leaf",
            Self::Condition(_) => "condition",
            Self::Action(_) => "action",
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Running => "running",
            Self::Wait(_) => "wait",
            Self::WaitUntil(_) => "wait_until",
            Self::Chance(_) => "chance",
            Self::Subtree { .. } => "subtree",
            Self::PersistentSequence => "persistent sequence",
            Self::Each => "each",
            Self::Parallel { .. } => "parallel",
            Self::ParallelEach { .. } => "parallel each",
            Self::Random { .. } => "random",
            Self::Invert => "invert",
            Self::ForceSuccess => "force_success",
            Self::ForceFailure => "force_failure",
            Self::Repeat(_) => "repeat",
            Self::Retry(_) => "retry",
            Self::Loop(_) => "loop",
            Self::Timeout(_) => "timeout",
            Self::Cooldown(_) => "cooldown",
            Self::Once => "once",
            Self::Finally => "finally",
            Self::Custom(_) => "custom",
            Self::Events { .. } => "events",
        };
        word.to_owned()
    }

    /// Whether a child runs only after those before it have ended.
    fn is_in_order(&self) -> bool {
        matches!(self, Self::List { order: Order::Plain | Order::Reactive, .. } | Self::PersistentSequence | Self::Each)
    }

    pub(crate) fn is_reactive_choice(&self) -> bool {
        matches!(
            self,
            Self::Utility { reactive: true, .. }
                | Self::If { reactive: true, .. }
                | Self::IfLet { reactive: true }
                | Self::Match { reactive: true }
        )
    }
}
