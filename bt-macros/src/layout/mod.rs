//! Stage three: where a tree's state lives.
//!
//! Only one leaf of a sequential tree runs at a time, so one enum holds them all: a *machine*,
//! with a variant for each *place* where it can be suspended. Counters and deadlines sit beside
//! the enum, in *slots*. Each child of a `parallel` or a `custom` is a machine of its own.

mod fingerprint;
mod generics;
mod slots;
mod steps;
mod variants;

use std::ops::Range;

use bt_model::{Order, Status};
use proc_macro2::Ident;

use crate::syntax::{Declaration, Kind, Node, Pattern, arm_bindings};

pub(crate) use fingerprint::Fingerprints;
pub(crate) use generics::Generics;
pub(crate) use slots::{Slot, SlotType};
pub(crate) use steps::Step;
pub(crate) use variants::camel_case;

/// Tags below this are `Idle`, `Succeeded` and `Failed`.
pub(crate) const FIRST_PLACE: usize = 3;

/// Machines nest as types, and rustc limits how deep those go. Every so many levels, a node's
/// branches are stored beside the enum and not in it.
const MAX_NESTED_MACHINES: usize = 8;

pub(crate) struct Layout<'a> {
    /// The nodes, in source order.
    pub(crate) rows: Vec<Row<'a>>,
    /// The tree's own comes first.
    pub(crate) machines: Vec<Machine>,
    pub(crate) generics: Generics,
    pub(crate) fingerprints: Fingerprints,
}

pub(crate) struct Row<'a> {
    pub(crate) node: &'a Node,
    pub(crate) id: usize,
    /// The root is its own parent.
    pub(crate) parent: usize,
    /// Its position among its siblings.
    pub(crate) position: usize,
    pub(crate) children: Vec<usize>,
    /// The row after its last descendant.
    pub(crate) end: usize,
    pub(crate) depth: usize,
    pub(crate) machine: usize,
    /// The tags at which it is running.
    pub(crate) tags: Range<usize>,
    /// Its own tag, if the machine can be suspended at this very node.
    pub(crate) place: Option<usize>,
    pub(crate) slots: Vec<usize>,
    pub(crate) situation: Situation,
    /// Its children's machines are stored beside the enum.
    pub(crate) spilled: bool,
    /// The pattern of the event whose root it is under.
    pub(crate) event: Option<&'a Pattern>,
    /// What its parent's pattern binds for it.
    pub(crate) bound: Vec<Ident>,
}

/// What the reactive nodes above a node, in its machine, mean for it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Situation {
    /// It may start while the state still holds a later leaf, which it must then halt.
    pub(crate) displacing: bool,
    /// Something is evaluated on every tick before it is resumed, so it cannot sleep.
    pub(crate) watched: bool,
}

pub(crate) struct Machine {
    pub(crate) root: usize,
    /// Its nodes.
    pub(crate) rows: Vec<usize>,
    /// By tag, from [`FIRST_PLACE`].
    pub(crate) places: Vec<Place>,
    pub(crate) slots: Vec<Slot>,
    pub(crate) step: Step,
}

pub(crate) struct Place {
    pub(crate) row: usize,
    pub(crate) variant: Ident,
    /// The node is an event's root, and starts on the next tick.
    pub(crate) pending: bool,
}

impl Row<'_> {
    /// Whether each of its children is a machine.
    pub(crate) fn has_branches(&self) -> bool {
        matches!(self.node.kind, Kind::Parallel { .. } | Kind::ParallelEach { .. } | Kind::Custom(_))
    }

    fn is_place(&self) -> bool {
        match &self.node.kind {
            Kind::Action(effect) => !effect.is_statement && !effect.expr.uses_any(&self.bound),
            Kind::Constant(status) => *status == Status::Running,
            Kind::Leaf(_) | Kind::Wait(_) | Kind::WaitUntil(_) | Kind::Subtree(_) | Kind::Passes(..) => true,
            _ => self.has_branches(),
        }
    }
}

pub(crate) fn is_reactive_choice(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::If { reactive: true, .. } | Kind::Match { reactive: true, .. } | Kind::Utility { reactive: true, .. }
    )
}

impl<'a> Layout<'a> {
    pub(crate) fn of(declaration: &'a Declaration) -> Self {
        let mut numbering = Numbering { rows: Vec::new(), places: Vec::new() };
        numbering.add(&declaration.tree.root, None, 0);
        let Numbering { mut rows, places } = numbering;
        situate(&mut rows);
        let mut members = vec![Vec::new(); places.len()];
        for row in &rows {
            members[row.machine].push(row.id);
        }
        let machines = std::iter::zip(members, places).map(|(members, places)| Machine {
            root: members[0],
            places: variants::name(&places, &rows),
            slots: slots::assign(&members, &mut rows),
            step: steps::plan(members[0], &rows),
            rows: members,
        });
        Self {
            machines: machines.collect(),
            rows,
            generics: Generics::of(declaration),
            fingerprints: Fingerprints::of(declaration),
        }
    }
}

struct Numbering<'a> {
    rows: Vec<Row<'a>>,
    /// For each machine, each place's row and whether it is a pending event.
    places: Vec<Vec<(usize, bool)>>,
}

impl<'a> Numbering<'a> {
    /// `nesting` is how many machines are around the node's own.
    fn add(&mut self, node: &'a Node, parent: Option<usize>, nesting: usize) {
        let id = self.open(node, parent);
        let machine = self.rows[id].machine;
        let first = FIRST_PLACE + self.places[machine].len();
        if self.rows[id].is_place() {
            self.rows[id].place = Some(first);
            self.places[machine].push((id, false));
        }
        let nesting = nesting + usize::from(self.rows[id].has_branches());
        self.rows[id].spilled = self.rows[id].has_branches() && nesting.is_multiple_of(MAX_NESTED_MACHINES);
        for (position, child) in node.children.iter().enumerate() {
            if position > 0 && matches!(node.kind, Kind::Events(_)) {
                self.places[machine].push((self.rows.len(), true));
            }
            self.add(child, Some(id), nesting);
        }
        self.rows[id].end = self.rows.len();
        self.rows[id].tags = first..FIRST_PLACE + self.places[machine].len();
    }

    fn open(&mut self, node: &'a Node, parent: Option<usize>) -> usize {
        let id = self.rows.len();
        let above = parent.map(|parent| &self.rows[parent]);
        let position = above.map_or(0, |above| above.children.len());
        let machine = above.filter(|above| !above.has_branches()).map_or(self.places.len(), |above| above.machine);
        self.places.resize(self.places.len().max(machine + 1), Vec::new());
        let event = above.and_then(|above| match &above.node.kind {
            Kind::Events(arms) => position.checked_sub(1).map(|arm| &arms[arm].pattern),
            _ => above.event,
        });
        let row = Row {
            node,
            id,
            parent: parent.unwrap_or(id),
            position,
            children: Vec::new(),
            end: id,
            depth: above.map_or(0, |above| above.depth + 1),
            machine,
            tags: 0..0,
            place: None,
            slots: Vec::new(),
            situation: Situation::default(),
            spilled: false,
            event,
            bound: above.map(|above| arm_bindings(&above.node.kind, position)).unwrap_or_default(),
        };
        self.rows.push(row);
        if let Some(parent) = parent {
            self.rows[parent].children.push(id);
        }
        id
    }
}

fn situate(rows: &mut [Row]) {
    for id in 1..rows.len() {
        let (row, above) = (&rows[id], &rows[rows[id].parent]);
        if above.machine == row.machine {
            let scans = matches!(above.node.kind, Kind::List(_, Order::Reactive));
            rows[id].situation = Situation {
                displacing: above.situation.displacing || (scans && row.tags.end < above.tags.end),
                watched: above.situation.watched || (scans && row.position > 0) || is_reactive_choice(&above.node.kind),
            };
        }
    }
}
