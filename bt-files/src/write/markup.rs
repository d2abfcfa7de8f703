//! XML text.

use super::json;
use crate::Value;

/// An XML file in the making.
pub(crate) struct Markup {
    text: String,
    open: Vec<String>,
    /// Whether the last start tag still lacks its `>`.
    is_in_tag: bool,
}

/// Whether XML allows this as the name of an element or an attribute.
pub(super) fn is_name(name: &str) -> bool {
    let is_allowed = |c: char| unicode_ident::is_xid_continue(c) && (c.is_ascii() || c >= 'À');
    name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
        && name.chars().all(|c| is_allowed(c) || matches!(c, '-' | '.'))
        && name != "xmlns"
}

/// Whether XML can hold this character at all.
fn is_char(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..)
}

impl Markup {
    /// Begins a version 4 file.
    pub(crate) fn new() -> Self {
        let text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>".to_owned();
        let mut markup = Self { text, open: Vec::new(), is_in_tag: false };
        markup.start("root").attribute("BTCPP_format", "4");
        markup
    }

    pub(crate) fn start(&mut self, tag: &str) -> &mut Self {
        if std::mem::replace(&mut self.is_in_tag, true) {
            self.text.push('>');
        }
        self.text.extend(["\n", &"  ".repeat(self.open.len()), "<", tag]);
        self.open.push(tag.to_owned());
        self
    }

    pub(crate) fn attribute(&mut self, name: &str, text: &str) -> &mut Self {
        self.text.extend([" ", name, "=\""]);
        self.escape(text);
        self.text.push('"');
        self
    }

    /// What plain text cannot say is written after `json:`.
    pub(crate) fn value(&mut self, name: &str, value: &Value) -> &mut Self {
        let text = value.to_string();
        let is_plain = !matches!(value, Value::Null | Value::List(_) | Value::Map(_))
            && !matches!(text.trim(), "" | "=")
            && !text.starts_with("json:")
            && text.chars().all(is_char);
        self.attribute(name, &if is_plain { text } else { format!("json:{}", json::compact(value)) })
    }

    /// Ends an element that holds only this text.
    pub(crate) fn end_with(&mut self, text: &str) {
        if text.is_empty() {
            return self.end();
        }
        self.is_in_tag = false;
        self.text.push('>');
        self.escape(text);
        self.text.extend(["</", &self.open.pop().unwrap_or_default(), ">"]);
    }

    pub(crate) fn end(&mut self) {
        let tag = self.open.pop().unwrap_or_default();
        if std::mem::take(&mut self.is_in_tag) {
            self.text.push_str("/>");
        } else {
            self.text.extend(["\n", &"  ".repeat(self.open.len()), "</", &tag, ">"]);
        }
    }

    pub(crate) fn finish(mut self) -> String {
        self.end();
        self.text + "\n"
    }

    fn escape(&mut self, text: &str) {
        for c in text.chars() {
            match c {
                '&' => self.text.push_str("&amp;"),
                '<' => self.text.push_str("&lt;"),
                '>' => self.text.push_str("&gt;"),
                '"' => self.text.push_str("&quot;"),
                '\t' => self.text.push_str("&#9;"),
                '\n' => self.text.push_str("&#10;"),
                '\r' => self.text.push_str("&#13;"),
                _ => self.text.push(if is_char(c) { c } else { char::REPLACEMENT_CHARACTER }),
            }
        }
    }
}
