//! Counters and deadlines. Nodes that are not above one another share a slot.
//!
//! A slot is zero whenever no running node uses it, so that equal states compare and hash equal.

use bt_model::Order;

use super::Row;
use crate::syntax::{Kind, Number};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SlotType {
    U8,
    U16,
    U32,
    Deadline,
    /// An order of this many children.
    Order(usize),
}

impl SlotType {
    /// The narrowest counter that holds `limit`.
    pub(crate) fn counting_to(limit: usize) -> Self {
        match limit {
            0..=0xFF => Self::U8,
            0x100..=0xFFFF => Self::U16,
            _ => Self::U32,
        }
    }
}

pub(crate) struct Slot {
    pub(crate) ty: SlotType,
    /// The rows that use it, in source order.
    pub(crate) users: Vec<usize>,
}

fn needs(row: &Row) -> Vec<SlotType> {
    match &row.node.kind {
        Kind::Passes(_, Some(Number::Literal(count, _))) => {
            vec![SlotType::counting_to(*count as usize)]
        }
        Kind::Passes(_, Some(Number::Computed(_))) => vec![SlotType::U32],
        Kind::Wait(_) | Kind::Timeout(_) => vec![SlotType::Deadline],
        Kind::Each => vec![SlotType::U8],
        Kind::List(_, Order::Shuffled) => {
            vec![SlotType::Order(row.children.len()), SlotType::counting_to(row.children.len())]
        }
        _ => Vec::new(),
    }
}

/// Gives each of a machine's rows the first slots of the right types that no node above it uses.
pub(super) fn assign(members: &[usize], rows: &mut [Row]) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    for &id in members {
        for ty in needs(&rows[id]) {
            let is_free = |slot: &Slot| slot.ty == ty && slot.users.last().is_none_or(|&user| rows[user].end <= id);
            let index = slots.iter().position(is_free).unwrap_or_else(|| {
                slots.push(Slot { ty, users: Vec::new() });
                slots.len() - 1
            });
            slots[index].users.push(id);
            rows[id].slots.push(index);
        }
    }
    slots
}
