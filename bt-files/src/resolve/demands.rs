//! What each node asks of the types of its operands. Inference and checking both work from this.

use bt_model::Number;

use crate::{Comparison, Effect, Expr, Files, Kind, Operation, Scale, Type, Word};

/// Something that has a type.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Variable(&'a Word),
    EventField(&'a Word),
}

pub(crate) enum Demand<'a> {
    /// It is of this type, or for a number of either numeric type.
    Is(Subject<'a>, Type),
    IsOptional(&'a Word),
    /// It stands in this relation to an operand.
    Pair(Subject<'a>, Relation, &'a mut Expr),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Set,
    Compare(Comparison),
    Modify(Operation),
}

impl Relation {
    /// Whether the operand is an item of a list, or a piece of a string.
    pub(crate) fn takes_item(self) -> bool {
        matches!(self, Self::Compare(Comparison::Contains) | Self::Modify(Operation::Append | Operation::Remove))
    }

    /// Whether it holds between an optional and what the optional holds.
    pub(crate) fn sees_through_optional(self) -> bool {
        matches!(self, Self::Set | Self::Compare(Comparison::Equal | Comparison::NotEqual))
    }
}

impl<'a> Subject<'a> {
    pub(crate) fn of(expr: &'a Expr) -> Option<Self> {
        match expr {
            Expr::Variable(name) => Some(Self::Variable(name)),
            Expr::EventField(name) => Some(Self::EventField(name)),
            _ => None,
        }
    }

    pub(crate) fn word(self) -> &'a Word {
        let (Self::Variable(word) | Self::EventField(word)) = self;
        word
    }
}

type Visit<'v> = &'v mut dyn FnMut(Option<usize>, Demand);

/// Calls `visit` on each demand under `root`, with the index of the event that it is under.
pub(crate) fn for_each(root: &mut crate::Node, visit: Visit) {
    let mut pending = Vec::new();
    if let Kind::Events(arms) = &mut root.kind {
        for (index, arm) in arms.iter_mut().enumerate() {
            of_number(&mut arm.priority, Type::Integer, &mut |demand| visit(Some(index), demand));
        }
        pending.extend(root.children.iter_mut().enumerate().rev().map(|(index, child)| (index.checked_sub(1), child)));
    } else {
        pending.push((None, root));
    }
    while let Some((event, node)) = pending.pop() {
        of_kind(&mut node.kind, &mut |demand| visit(event, demand));
        pending.extend(node.children.iter_mut().rev().map(|child| (event, child)));
    }
}

fn of_kind(kind: &mut Kind, visit: &mut dyn FnMut(Demand)) {
    match kind {
        Kind::Condition(test) | Kind::WaitUntil(test) => of_test(test, visit),
        Kind::If { conditions, .. } => conditions.iter_mut().for_each(|test| of_test(test, visit)),
        Kind::Action(effect) | Kind::Finally(effect) => match effect {
            Effect::Set(_, toggled @ Expr::Not(_)) => of_test(toggled, visit),
            Effect::Set(name, value) => visit(Demand::Pair(Subject::Variable(name), Relation::Set, value)),
            Effect::Modify(name, how, value) => {
                visit(Demand::Pair(Subject::Variable(name), Relation::Modify(*how), value))
            }
            Effect::Log(..) | Effect::Clear(_) => {}
        },
        Kind::Wait(time) | Kind::Timeout(time) | Kind::Cooldown(time) => of_number(time, Type::Duration, visit),
        Kind::Chance(probability) => of_number(probability, Type::Number, visit),
        Kind::Passes(_, Some(count)) => of_number(count, Type::Integer, visit),
        Kind::Random { weights: Some(weights) } => {
            for weight in weights {
                of_number(weight, Type::Integer, visit);
            }
        }
        Kind::Utility { scores, .. } => scores.iter_mut().for_each(|score| of_number(score, Type::Number, visit)),
        _ => {}
    }
}

fn of_number<T>(number: &mut Number<T, Files>, ty: Type, visit: &mut dyn FnMut(Demand)) {
    let (expr, ty) = match &*number {
        Number::Literal(..) => return,
        Number::Computed(Expr::Scaled(inner, Scale::CountOrForever)) => (&**inner, Type::Integer),
        Number::Computed(Expr::Scaled(inner, _)) => (&**inner, Type::Number),
        Number::Computed(expr) => (expr, ty),
    };
    if let Some(subject) = Subject::of(expr) {
        visit(Demand::Is(subject, ty));
    }
}

fn of_test(test: &mut Expr, visit: &mut dyn FnMut(Demand)) {
    match test {
        Expr::Variable(name) => visit(Demand::Is(Subject::Variable(name), Type::Boolean)),
        Expr::EventField(name) => visit(Demand::Is(Subject::EventField(name), Type::Boolean)),
        Expr::Exists(name) => visit(Demand::IsOptional(name)),
        Expr::Compare(left, how, right) => {
            if let Some(subject) = Subject::of(left) {
                visit(Demand::Pair(subject, Relation::Compare(*how), right));
            }
        }
        Expr::Not(inner) => of_test(inner, visit),
        Expr::All(parts) | Expr::Any(parts) => {
            for part in parts {
                of_test(part, visit);
            }
        }
        Expr::Constant(..) | Expr::Scaled(..) => {}
    }
}
