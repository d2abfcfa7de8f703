//! Declarations of all that a converted tree needs, with bodies to fill in.

use std::fmt::Write;

use super::plan::{Place, Plan};
use crate::Access;

const CONTEXT: &str = "
// What follows stands in for your own types: fill each in, or replace it.

pub struct Context;

impl bt_runtime::Clock for Context {
    fn now(&self) -> core::time::Duration {
        todo!()
    }
}

impl bt_runtime::Random for Context {
    fn random_u32(&mut self) -> u32 {
        todo!()
    }
}
";

const LEAF: &str = "    fn tick(&mut self, _: &mut C) -> bt_runtime::Status {\n        todo!()\n    }\n}\n";

const CONTROL: &str = "    fn tick<K: bt_runtime::Children<C>>(&mut self, _: &mut C, _: &mut K) -> bt_runtime::Status {\n        todo!()\n    }\n}\n";

pub(super) fn write(plan: &Plan, out: &mut String) {
    let field = |place: &Place| format!("{}: {}", place.name, plan.rust_type(&place.ty, place.range));
    out.push_str(CONTEXT);
    for name in plan.others.values() {
        let _ = writeln!(out, "\npub type {name} = String;");
    }
    if !plan.events.is_empty() {
        out.push_str("\npub enum Event {\n");
        for event in &plan.events {
            let fields: Vec<_> = event.fields.values().map(|(place, _)| field(place)).collect();
            let fields = if fields.is_empty() { String::new() } else { format!(" {{ {} }}", fields.join(", ")) };
            let _ = writeln!(out, "    {}{fields},", event.name);
        }
        out.push_str("}\n");
    }
    for ty in plan.types.values() {
        let (settings, ports): (Vec<_>, Vec<_>) = ty.keys.iter().partition(|key| key.access == Access::Setting);
        out.push('\n');
        if !ports.is_empty() {
            let names: Vec<_> = ports.iter().map(|key| key.place.name.as_str()).collect();
            let _ =
                writeln!(out, "/// Its context is a tuple of `&mut Context` and the ports `{}`.", names.join("`, `"));
        }
        if settings.is_empty() {
            let _ = writeln!(out, "pub struct {};", ty.name);
        } else {
            let _ = writeln!(out, "pub struct {} {{", ty.name);
            for key in settings {
                let _ = writeln!(out, "    pub {},", field(&key.place));
            }
            out.push_str("}\n");
        }
        for (is_used, name, body) in [(ty.is_leaf, "Action", LEAF), (ty.is_control, "Control", CONTROL)] {
            if is_used {
                let _ = write!(out, "\nimpl<C> bt_runtime::{name}<C> for {} {{\n{body}", ty.name);
            }
        }
    }
}
