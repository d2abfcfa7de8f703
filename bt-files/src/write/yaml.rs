//! A value as YAML.

use super::json;
use crate::Value;

/// Words that YAML 1.1 or 1.2 takes for something other than text.
const RESERVED: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

pub(super) fn print(value: &Value) -> String {
    let mut out = String::new();
    block(value, 0, &mut out);
    out
}

/// The first line is already indented.
fn block(value: &Value, indent: usize, out: &mut String) {
    let items: Vec<_> = match value {
        Value::List(items) if !is_inline(value) => items.iter().map(|item| (None, item)).collect(),
        Value::Map(entries) if !is_inline(value) => entries.iter().map(|(key, item)| (Some(key), item)).collect(),
        Value::Text(text) => return out.extend([&scalar(text), "\n"]),
        _ => return out.extend([&json::compact(value), "\n"]),
    };
    for (index, (key, item)) in items.into_iter().enumerate() {
        if index > 0 {
            out.push_str(&" ".repeat(indent));
        }
        match key {
            None => out.push_str("- "),
            Some(key) if is_inline(item) => out.extend([&scalar(key), ": "]),
            Some(key) => out.extend([&scalar(key), ":\n", &" ".repeat(indent + 2)]),
        }
        block(item, indent + 2, out);
    }
}

fn is_inline(value: &Value) -> bool {
    match value {
        Value::Map(entries) => entries.is_empty(),
        _ => json::is_short(value),
    }
}

fn scalar(text: &str) -> String {
    let is_word =
        text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !RESERVED.contains(&&*text.to_lowercase());
    let is_plain = (is_word || bt_model::parse_duration(text).is_ok())
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || "_-./ ".contains(c));
    if is_plain { text.to_owned() } else { json::quoted(text) }
}
