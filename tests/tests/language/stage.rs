//! A scripted context, and a notation for what a tree does in it.
//!
//! A script such as `"a:RS c:F"` gives what the leaf or check `a` returns on each call, round and
//! round; one with no script succeeds. A line of a trace is a tick's status, or `-` for a halt of
//! the tree, and then the calls: `+a` start, `a` tick, `!a` halt, `c?` check, `~n` note. The clock
//! moves one second after each line.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bt_runtime::{Action, Clock, Random, SeededRandom, Status, Tree};
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub(crate) struct Stage {
    pub(crate) now: Duration,
    pub(crate) draws: u32,
    scripts: BTreeMap<char, VecDeque<char>>,
    calls: Vec<String>,
    dice: SeededRandom,
}

impl Stage {
    pub(crate) fn new(scripts: &str) -> Self {
        let script = |text: &str| (text.chars().next().unwrap(), text.chars().skip(2).collect());
        Self {
            now: Duration::ZERO,
            draws: 0,
            scripts: scripts.split_whitespace().map(script).collect(),
            calls: Vec::new(),
            dice: SeededRandom::new(0),
        }
    }

    fn cue(&mut self, name: char) -> char {
        let script = self.scripts.entry(name).or_insert_with(|| ['S'].into());
        script.rotate_left(1);
        *script.back().unwrap()
    }

    pub(crate) fn act(&mut self, name: char) -> Status {
        self.calls.push(name.into());
        match self.cue(name) {
            'S' => Status::Success,
            'F' => Status::Failure,
            'R' => Status::Running,
            cue => panic!("`{name}` was cued `{cue}`"),
        }
    }

    pub(crate) fn check(&mut self, name: char) -> bool {
        self.calls.push(format!("{name}?"));
        self.cue(name) == 'S'
    }

    /// Reads a script of digits.
    pub(crate) fn number(&mut self, name: char) -> u8 {
        self.calls.push(format!("{name}?"));
        u8::try_from(self.cue(name)).unwrap() - b'0'
    }

    pub(crate) fn note(&mut self, what: impl std::fmt::Display) {
        self.calls.push(format!("~{what}"));
    }

    /// The calls since this was last asked.
    pub(crate) fn calls(&mut self) -> String {
        std::mem::take(&mut self.calls).join(" ")
    }

    #[track_caller]
    pub(crate) fn expect(&mut self, tree: &mut impl Tree<Self>, trace: &[&str]) {
        let step = |line: &&str| {
            let outcome = if line.starts_with('-') {
                tree.halt(self);
                "-".to_owned()
            } else {
                format!("{:?}", tree.tick(self))[..1].to_owned()
            };
            self.now = self.now.saturating_add(Duration::from_secs(1));
            format!("{outcome} {}", self.calls()).trim_end().to_owned()
        };
        let seen: Vec<_> = trace.iter().map(step).collect();
        assert_eq!(seen, trace);
    }
}

impl Clock for Stage {
    fn now(&self) -> Duration {
        self.now
    }
}

impl Random for Stage {
    fn random_u32(&mut self) -> u32 {
        self.draws += 1;
        self.dice.random_u32()
    }
}

/// A leaf that follows its script. A capital name makes it exclusive.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Do(pub(crate) char);

impl Action<Stage> for Do {
    fn start(&mut self, stage: &mut Stage) {
        stage.calls.push(format!("+{}", self.0));
    }

    fn tick(&mut self, stage: &mut Stage) -> Status {
        stage.act(self.0)
    }

    fn halt(&mut self, stage: &mut Stage) {
        stage.calls.push(format!("!{}", self.0));
    }

    fn exclusive(&self) -> bool {
        self.0.is_uppercase()
    }
}

/// Declares tests, each as `name(context) { tree } "scripts" => [trace];`.
macro_rules! traces {
    ($($(#[$attribute:meta])* $name:ident($stage:ident) { $($tree:tt)* } $scripts:literal => $trace:expr;)*) => {$(
        #[test]
        fn $name() {
            bt_runtime::behavior_tree! {
                $(#[$attribute])*
                struct Subject($stage: &mut crate::stage::Stage) { $($tree)* }
            }
            crate::stage::Stage::new($scripts).expect(&mut Subject::new(), &$trace);
        }
    )*};
}
