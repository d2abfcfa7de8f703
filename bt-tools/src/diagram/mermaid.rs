use std::fmt::{self, Write};

use super::{Figure, RUNNING_FILL, RUNNING_LINE, vertices};
use crate::Outline;

pub(crate) struct Mermaid<'a>(pub &'a Outline);

impl fmt::Display for Mermaid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "flowchart TD")?;
        let mut running = Vec::new();
        for vertex in vertices(self.0) {
            let (open, close) = match vertex.figure {
                Figure::Branch => ("[", "]"),
                Figure::Subtree => ("[[", "]]"),
                Figure::Condition => ("([", "])"),
                Figure::Leaf => ("(", ")"),
            };
            f.write_str("    ")?;
            if let Some(parent) = vertex.parent {
                let link = if vertex.running { "==>" } else { "-->" };
                write!(f, "n{parent} {link} ")?;
            }
            write!(f, "n{}{open}\"", vertex.id)?;
            for (index, line) in vertex.lines.iter().enumerate() {
                if index > 0 {
                    f.write_str("<br>")?;
                }
                write_escaped(line, f)?;
            }
            writeln!(f, "\"{close}")?;
            if vertex.running {
                running.push(format!("n{}", vertex.id));
            }
        }
        if !running.is_empty() {
            let colors = format!("fill:{RUNNING_FILL},stroke:{RUNNING_LINE},color:#000");
            writeln!(f, "    classDef running {colors},stroke-width:3px")?;
            writeln!(f, "    class {} running", running.join(","))?;
        }
        Ok(())
    }
}

/// Mermaid finds HTML, Markdown, formulas, icons and directives even inside quotes, so only
/// characters that start none of those are written as they are.
fn write_escaped(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if text.trim().is_empty() {
        // An empty label does not parse.
        return f.write_str("#32;");
    }
    let mut previous = ' ';
    for (index, character) in text.char_indices() {
        let is_plain = match character {
            // "1. " and "1) " start a list.
            '.' | ')' => !text[..index].trim_start().bytes().all(|b| b.is_ascii_digit()),
            '(' | ',' | '?' | '/' | '\'' => true,
            // "direction TB" is a statement wherever it stands.
            ' ' => previous != ' ' && !text[..index].ends_with("direction"),
            _ if character.is_whitespace() => false,
            _ => character.is_ascii_alphanumeric() || !character.is_ascii(),
        };
        if is_plain {
            f.write_char(character)?;
        } else {
            write!(f, "#{};", u32::from(character))?;
        }
        previous = character;
    }
    Ok(())
}
