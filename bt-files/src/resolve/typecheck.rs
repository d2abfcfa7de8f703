//! Checks what is done to variables against their types, and gives constants their one spelling.

use super::Indices;
use super::against::Uses;
use super::demands::{self, Demand, Relation, Subject};
use crate::model::text::{COMPARISONS, OPERATIONS, word_for};
use crate::{Comparison, Expr, Operation, Origin, Report, Tree, Type, Value, Variable};

struct Checker<'a> {
    variables: &'a [Variable],
    indices: &'a Indices,
    uses: &'a Uses<'a>,
    is_certain: &'a [bool],
    report: &'a mut Report,
}

pub(super) fn check(tree: &mut Tree, indices: &Indices, uses: &Uses, is_certain: &[bool], report: &mut Report) {
    for (variable, &is_certain) in tree.variables.iter_mut().zip(is_certain) {
        if let (Some(default), Some(ty)) = (&mut variable.default, &variable.ty) {
            match default.to_variable_type(ty) {
                Ok(typed) if is_certain => *default = typed,
                Ok(_) => {}
                Err(message) => report.error(variable.name.span.clone(), format!("`{}`: {message}", variable.written)),
            }
        }
    }
    let mut checker = Checker { variables: &tree.variables, indices, uses, is_certain, report };
    demands::for_each(&mut tree.root, &mut |event, demand| checker.demand(event, demand));
}

fn is_numeric(ty: &Type) -> bool {
    matches!(ty, Type::Integer | Type::Number)
}

/// The type of the operand, if the relation is possible for a subject of type `ty`.
fn operand_type(ty: &Type, relation: Relation) -> Option<&Type> {
    let is_ordered = is_numeric(ty) || *ty == Type::Duration;
    let is_possible = match (relation, ty) {
        (_, Type::List(item)) if relation.takes_item() => return Some(item),
        (Relation::Compare(Comparison::Contains) | Relation::Modify(Operation::Append), _) => *ty == Type::String,
        (Relation::Modify(Operation::Remove), _) => false,
        (Relation::Set | Relation::Compare(Comparison::Equal | Comparison::NotEqual), _) => true,
        (Relation::Compare(_), _) => is_ordered || *ty == Type::String,
        (Relation::Modify(Operation::Add | Operation::Subtract), _) => is_ordered || *ty == Type::Vector,
        (Relation::Modify(Operation::Min | Operation::Max), _) => is_ordered,
        (Relation::Modify(_), _) => is_numeric(ty),
    };
    is_possible.then_some(ty)
}

impl<'a> Checker<'a> {
    /// Its type, unless that is the user's: what such a type can do, only Rust knows.
    fn type_of(&self, event: Option<usize>, subject: Subject) -> Option<&'a Type> {
        let ty = match subject {
            Subject::Variable(name) => self.variables[self.indices[&name.text]].ty.as_ref(),
            Subject::EventField(name) => self.uses.event_fields.get(event?)?.get(&name.text),
        };
        ty.filter(|ty| !matches!(ty, Type::Other(_)))
    }

    fn name(&self, subject: Subject) -> String {
        match subject {
            Subject::Variable(name) => self.variables[self.indices[&name.text]].written.clone(),
            Subject::EventField(name) => format!("event.{name}"),
        }
    }

    fn fault(&mut self, subject: Subject, ty: &Type, fault: &str) {
        let guessed = match subject {
            Subject::Variable(name) if self.variables[self.indices[&name.text]].origin == Origin::Used => {
                " by its other uses"
            }
            _ => "",
        };
        let message = format!("`{}` has the type `{ty}`{guessed}, {fault}", self.name(subject));
        self.report.error(subject.word().span.clone(), message);
    }

    fn demand(&mut self, event: Option<usize>, demand: Demand) {
        match demand {
            Demand::Is(subject, wanted) => match self.type_of(event, subject) {
                Some(ty) if is_numeric(ty) && wanted == Type::Duration => {
                    let unit = format!("so give its unit: `{{{}}}s` or `{{{0}}}ms`", self.name(subject));
                    self.fault(subject, ty, &unit);
                }
                Some(ty) if *ty != wanted && !(is_numeric(ty) && is_numeric(&wanted)) => {
                    self.fault(subject, ty, &format!("and this needs `{wanted}`"));
                }
                _ => {}
            },
            Demand::IsOptional(name) => match self.type_of(event, Subject::Variable(name)) {
                None | Some(Type::Optional(_)) => {}
                Some(ty) => self.fault(
                    Subject::Variable(name),
                    ty,
                    &format!("so it always exists: declare it as `optional<{ty}>`"),
                ),
            },
            Demand::Pair(subject, relation, operand) => self.pair(event, subject, relation, operand),
        }
    }

    fn pair(&mut self, event: Option<usize>, subject: Subject, relation: Relation, operand: &mut Expr) {
        let Some(ty) = self.type_of(event, subject) else {
            return;
        };
        let Some(wanted) = operand_type(ty, relation) else {
            let word = match relation {
                Relation::Compare(how) => word_for(&COMPARISONS, &how),
                Relation::Modify(how) => word_for(&OPERATIONS, &how),
                Relation::Set => "set",
            };
            return self.fault(subject, ty, &format!("for which there is no `{word}`"));
        };
        if let Expr::Constant(value, span) = operand {
            let is_certain = match subject {
                Subject::Variable(name) => self.is_certain[self.indices[&name.text]],
                Subject::EventField(_) => true,
            };
            let divides = matches!(relation, Relation::Modify(Operation::Divide | Operation::Remainder));
            match value.to_variable_type(wanted) {
                Ok(typed) if divides && Value::as_number(&typed) == Some(0.0) => {
                    self.report.error(span.clone(), "this divides by zero")
                }
                Ok(typed) if is_certain => *value = typed,
                Ok(_) => {}
                Err(message) => self.report.error(span.clone(), format!("`{}`: {message}", self.name(subject))),
            }
        } else if let Some(other) = Subject::of(operand)
            && let Some(found) = self.type_of(event, other)
        {
            let is_held =
                relation.sees_through_optional() && matches!(wanted, Type::Optional(inner) if **inner == *found);
            if found != wanted && !is_held && !matches!(found, Type::Choice(_)) {
                self.fault(other, found, &format!("and `{}` needs `{wanted}`", self.name(subject)));
            }
        }
    }
}
