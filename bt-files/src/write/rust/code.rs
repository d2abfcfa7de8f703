//! Types, constants, conditions and effects as Rust.

use super::plan::{Place, Plan};
use crate::model::text::{COMPARISONS, LEVELS, join, word_for};
use crate::{Comparison, Effect, Expr, Operation, Scale, Type, Value, Word};

const DURATION: &str = "core::time::Duration";

impl Plan {
    pub(super) fn rust_type(&self, ty: &Type, range: Option<(i128, i128)>) -> String {
        match ty {
            Type::Boolean => "bool".into(),
            Type::Integer => crate::model::rust_integer(range).into(),
            Type::Number => "f64".into(),
            Type::Duration => DURATION.into(),
            Type::Vector => "[f64; 3]".into(),
            Type::List(item) => format!("Vec<{}>", self.rust_type(item, range)),
            Type::Optional(inner) => format!("Option<{}>", self.rust_type(inner, range)),
            Type::Other(name) if !name.is_empty() => self.others[name].clone(),
            Type::String | Type::Choice(_) | Type::Other(_) => "String".into(),
        }
    }
}

/// A constant as a value of type `ty`. One of the user's types is made from its text.
pub(super) fn literal(value: &Value, ty: &Type) -> String {
    let items = |items: &[Value], ty| join(items.iter().map(|item| literal(item, ty)), ", ");
    match (ty, value.to_type(ty)) {
        (Type::Optional(_), Ok(Value::Null)) => "None".into(),
        (Type::Optional(inner), _) => format!("Some({})", literal(value, inner)),
        (Type::Vector, Ok(Value::List(axes))) => format!("[{}]", items(&axes, &Type::Number)),
        (Type::List(item), Ok(Value::List(all))) => format!("vec![{}]", items(&all, item)),
        (Type::Boolean | Type::Integer | Type::Number | Type::Duration, Ok(value)) => value.to_string(),
        (Type::Other(name), _) if !name.is_empty() => format!("{:?}.parse().unwrap()", text(value)),
        (Type::String | Type::Choice(_) | Type::Other(_), _) => {
            format!("String::from({:?})", text(value))
        }
        _ => "Default::default()".into(),
    }
}

/// Without the brackets that a cast or a dereference needs only as an operand.
pub(super) fn bare(expr: &str) -> &str {
    let Some(inner) = expr.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
        return expr;
    };
    let is_one_operand = inner.chars().all(|c| unicode_ident::is_xid_continue(c) || "(*) ".contains(c));
    if is_one_operand { inner } else { expr }
}

fn text(value: &Value) -> String {
    value.as_text().map_or_else(|| crate::write::json::compact(value), str::to_owned)
}

/// Writes expressions under one event, or under none.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub(super) plan: &'a Plan,
    pub(super) event: Option<usize>,
}

impl<'a> Code<'a> {
    fn variable(self, name: &Word) -> &'a Place {
        &self.plan.variables[self.plan.indices[&name.text]]
    }

    /// The Rust place that a variable or an event's field is.
    pub(super) fn place(self, expr: &Expr) -> Option<(String, &'a Place)> {
        match expr {
            Expr::Variable(name) => Some((self.variable(name).name.clone(), self.variable(name))),
            Expr::EventField(name) => {
                let (place, binding) = self.plan.events[self.event?].fields.get(&name.text)?;
                Some((format!("(*{binding})"), place))
            }
            _ => None,
        }
    }

    /// An owned value of type `ty`.
    pub(super) fn value(self, expr: &Expr, ty: &Type, range: Option<(i128, i128)>) -> String {
        match (expr, self.place(expr), ty) {
            (Expr::Constant(value, _), ..) => literal(value, ty),
            (_, None, _) => self.test(expr),
            (_, Some((_, place)), Type::Optional(inner)) if !matches!(place.ty, Type::Optional(_)) => {
                format!("Some({})", bare(&self.value(expr, inner, range)))
            }
            (_, Some(_), Type::Integer | Type::Number) => self.cast(expr, &self.plan.rust_type(ty, range)),
            (_, Some((name, _)), Type::Boolean | Type::Duration | Type::Vector) => name,
            (_, Some((name, _)), _) => format!("{name}.clone()"),
        }
    }

    /// A number as a value of the Rust type `to`.
    pub(super) fn cast(self, expr: &Expr, to: &str) -> String {
        match (expr, self.place(expr)) {
            (Expr::Scaled(count, _), _) => {
                format!(
                    "if {} == -1.0 {{ u32::MAX }} else {{ {} }}",
                    self.cast(count, "f64"),
                    bare(&self.cast(count, to))
                )
            }
            (_, Some((name, place))) if self.plan.rust_type(&place.ty, place.range) == to => name,
            // Through a float, a negative count is zero.
            (_, Some((name, place))) if to == "u32" && place.ty == Type::Integer => {
                format!("({name} as f64 as u32)")
            }
            (_, Some((name, _))) => format!("({name} as {to})"),
            (_, None) => expr.to_string(),
        }
    }

    pub(super) fn duration(self, expr: &Expr) -> String {
        let Expr::Scaled(number, scale) = expr else {
            return self.value(expr, &Type::Duration, None);
        };
        let number = self.cast(number, "f64");
        let per_second = if *scale == Scale::Seconds { "" } else { " / 1000.0" };
        let time = format!("{DURATION}::try_from_secs_f64({number}.max(0.0){per_second}).unwrap_or({DURATION}::MAX)");
        if *scale == Scale::MillisecondsOrForever {
            format!("if {number} <= 0.0 {{ {DURATION}::MAX }} else {{ {time} }}")
        } else {
            time
        }
    }

    pub(super) fn test(self, expr: &Expr) -> String {
        let part = |part: &Expr| match part {
            Expr::All(_) | Expr::Any(_) => format!("({})", self.test(part)),
            _ => self.test(part),
        };
        match expr {
            Expr::Exists(name) => format!("{}.is_some()", self.variable(name).name),
            Expr::Not(inner) if matches!(**inner, Expr::Compare(..)) => {
                format!("!({})", self.test(inner))
            }
            Expr::Not(inner) => format!("!{}", part(inner)),
            Expr::All(parts) => join(parts.iter().map(part), " && "),
            Expr::Any(parts) => join(parts.iter().map(part), " || "),
            Expr::Compare(left, how, right) => {
                let Some((name, place)) = self.place(left) else {
                    return expr.to_string();
                };
                match (how, &place.ty) {
                    (Comparison::Contains, Type::List(item)) => {
                        format!("{name}.contains(&{})", self.value(right, item, place.range))
                    }
                    (Comparison::Contains, ty) => {
                        format!("{name}.contains(&{})", self.value(right, ty, None))
                    }
                    (_, ty) => {
                        format!("{name} {} {}", word_for(&COMPARISONS, how), self.compared(right, ty, place.range))
                    }
                }
            }
            _ => self.place(expr).map_or_else(|| expr.to_string(), |(name, _)| name),
        }
    }

    /// A comparison only borrows.
    fn compared(self, expr: &Expr, ty: &Type, range: Option<(i128, i128)>) -> String {
        match (expr, self.place(expr), ty) {
            (_, Some((name, place)), _) if place.ty == *ty && place.range == range => name,
            (Expr::Constant(value, _), _, Type::Other(name)) if !name.is_empty() => {
                format!("{:?}.parse::<{}>().unwrap()", text(value), self.plan.others[name])
            }
            (Expr::Constant(value, _), _, Type::List(_)) if value.as_list().is_some_and(|items| items.is_empty()) => {
                format!("<{}>::new()", self.plan.rust_type(ty, range))
            }
            _ => self.value(expr, ty, range),
        }
    }

    /// An expression of type `()`, or `bool` if it can fail.
    pub(super) fn effect(self, effect: &Effect) -> String {
        match effect {
            Effect::Log(..) => format!("{{ {}; }}", self.log(effect).unwrap_or_default()),
            Effect::Clear(name) => format!("{} = Default::default()", self.variable(name).name),
            Effect::Set(name, value) => {
                let Place { name, ty, .. } = self.variable(name);
                format!("{name} = {}", bare(&self.value(value, ty, None)))
            }
            Effect::Modify(name, how, operand) => self.modify(self.variable(name), *how, operand),
        }
    }

    /// The leaf that logs, if that is the effect.
    pub(super) fn log(self, effect: &Effect) -> Option<String> {
        let Effect::Log(level, pieces) = effect else {
            return None;
        };
        let mut format = String::new();
        let mut arguments = String::new();
        for piece in pieces {
            if let Some((name, place)) = self.place(piece) {
                let is_plain = matches!(place.ty, Type::Boolean | Type::Integer | Type::Number | Type::String);
                format.push_str(if is_plain { "{}" } else { "{:?}" });
                arguments.extend([", ", bare(&name)]);
            } else {
                format.push_str(&crate::model::text::template(std::slice::from_ref(piece)));
            }
        }
        Some(format!("bt_runtime::Log::{}(format_args!({format:?}{arguments}))", word_for(&LEVELS, level)))
    }

    fn modify(self, Place { name, ty, .. }: &Place, how: Operation, operand: &Expr) -> String {
        let item = match ty {
            Type::List(item) => item,
            _ => ty,
        };
        let enclosed = self.value(operand, item, None);
        let by = bare(&enclosed);
        let (sign, method) = match how {
            Operation::Add => ("+", "saturating_add"),
            Operation::Subtract => ("-", "saturating_sub"),
            Operation::Multiply => ("*", "saturating_mul"),
            Operation::Divide => ("/", "saturating_div"),
            Operation::Remainder => ("%", "wrapping_rem"),
            Operation::Min => return format!("{name} = {name}.min({by})"),
            Operation::Max => return format!("{name} = {name}.max({by})"),
            Operation::Append if matches!(ty, Type::List(_)) => {
                return format!("{name}.push({by})");
            }
            Operation::Append => return format!("{name}.push_str(&{by})"),
            Operation::Remove => {
                let removed = &self.plan.removed;
                let item = self.plan.rust_type(item, None);
                return format!(
                    "{{ let {removed}: {item} = {by}; {name}.retain(|kept_item| *kept_item != {removed}) }}"
                );
            }
        };
        let change = match ty {
            Type::Integer | Type::Duration => format!("{name} = {name}.{method}({by})"),
            Type::Vector => format!(
                "{name} = [{}]",
                join((0..3).map(|axis| format!("{name}[{axis}] {sign} {enclosed}[{axis}]")), ", ")
            ),
            _ => format!("{name} {sign}= {by}"),
        };
        if !matches!(how, Operation::Divide | Operation::Remainder) || matches!(operand, Expr::Constant(..)) {
            return change;
        }
        format!("{by} != {} && {{ {change}; true }}", literal(&Value::number(0), ty))
    }
}
