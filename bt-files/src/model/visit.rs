//! Finds the variables that a node names.

use bt_model::Number;

use crate::{Effect, Expr, Files, Kind, Pattern, Word};

/// Calls `visit` on each name of a variable in a node, leaving out its children.
pub(crate) fn variables_of(kind: &mut Kind, visit: &mut dyn FnMut(&mut Word)) {
    match kind {
        Kind::Leaf(user) | Kind::Custom(user) => {
            user.settings.iter_mut().for_each(|setting| in_expr(&mut setting.value, visit));
        }
        Kind::Subtree(used) => used.settings.iter_mut().for_each(|setting| in_expr(&mut setting.value, visit)),
        Kind::Condition(expr) | Kind::WaitUntil(expr) => in_expr(expr, visit),
        Kind::Action(effect) | Kind::Finally(effect) => match effect {
            Effect::Log(_, pieces) => pieces.iter_mut().for_each(|piece| in_expr(piece, visit)),
            Effect::Set(name, value) | Effect::Modify(name, _, value) => {
                visit(name);
                in_expr(value, visit);
            }
            Effect::Clear(name) => visit(name),
        },
        Kind::Wait(time) | Kind::Timeout(time) | Kind::Cooldown(time) => in_number(time, visit),
        Kind::Chance(probability) => in_number(probability, visit),
        Kind::Passes(_, Some(count)) => in_number(count, visit),
        Kind::Random { weights: Some(weights) } => weights.iter_mut().for_each(|weight| in_number(weight, visit)),
        Kind::Utility { scores, .. } => scores.iter_mut().for_each(|score| in_number(score, visit)),
        Kind::If { conditions, .. } => conditions.iter_mut().for_each(|condition| in_expr(condition, visit)),
        Kind::Match { value, patterns, .. } => {
            in_expr(value, visit);
            for pattern in patterns {
                if let Pattern::Values(values) = pattern {
                    for value in values {
                        in_expr(value, visit);
                    }
                }
            }
        }
        Kind::Events(arms) => arms.iter_mut().for_each(|arm| in_number(&mut arm.priority, visit)),
        _ => {}
    }
}

fn in_number<T>(number: &mut Number<T, Files>, visit: &mut dyn FnMut(&mut Word)) {
    if let Number::Computed(expr) = number {
        in_expr(expr, visit);
    }
}

fn in_expr(expr: &mut Expr, visit: &mut dyn FnMut(&mut Word)) {
    match expr {
        Expr::Variable(name) | Expr::Exists(name) => visit(name),
        Expr::Constant(..) | Expr::EventField(_) => {}
        Expr::Scaled(inner, _) | Expr::Not(inner) => in_expr(inner, visit),
        Expr::Compare(left, _, right) => {
            in_expr(left, visit);
            in_expr(right, visit);
        }
        Expr::All(parts) | Expr::Any(parts) => {
            for part in parts {
                in_expr(part, visit);
            }
        }
    }
}
