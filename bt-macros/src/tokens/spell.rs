//! Writes tokens as a person would, for labels, outlines and messages.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::{MAX_NESTING, is_capitalised, is_punct, to_vec};

pub(crate) fn spell(tokens: &TokenStream) -> String {
    let mut text = String::new();
    write(tokens, 0, &mut text);
    text
}

/// What came last, which decides the space before what comes next.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Operand,
    /// A binary operator, a separator or a keyword.
    Spaced,
    /// The start, a prefix, `.` or `::`.
    Tight,
}

fn write(tokens: &TokenStream, depth: usize, text: &mut String) {
    let tokens = to_vec(tokens);
    let (mut last, mut open_angles, mut in_parameters) = (Last::Tight, 0, false);
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        index += 1;
        let (spaced, piece, next) = match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace if group.stream().is_empty() => ("{", "}"),
                    Delimiter::Brace => ("{ ", " }"),
                    Delimiter::None => ("", ""),
                };
                let mut inner = open.to_owned();
                if depth < MAX_NESTING {
                    write(&group.stream(), depth + 1, &mut inner);
                }
                let is_call = last == Last::Operand && matches!(open, "(" | "[");
                (!is_call, inner + close, Last::Operand)
            }
            TokenTree::Punct(first) => {
                let mut operator = first.as_char().to_string();
                while let (TokenTree::Punct(previous), Some(TokenTree::Punct(more))) =
                    (&tokens[index - 1], tokens.get(index))
                    && previous.spacing() == Spacing::Joint
                    && continues(&operator, more.as_char(), open_angles)
                {
                    operator.push(more.as_char());
                    index += 1;
                }
                let after_path = index >= 2 && is_punct(tokens.get(index - 2), ':') && last == Last::Tight;
                let (spaced, next) = match operator.as_str() {
                    "." | "::" | ".." | "..=" => (last != Last::Operand, Last::Tight),
                    "," | ";" | ":" => (false, Last::Spaced),
                    "?" | "!" if last == Last::Operand => (false, Last::Operand),
                    "<" if after_path || open_angles > 0 || opens_arguments(&tokens, index - 1) => {
                        open_angles += 1;
                        (false, Last::Tight)
                    }
                    ">" if open_angles > 0 => {
                        open_angles -= 1;
                        (false, Last::Operand)
                    }
                    "|" if in_parameters || last != Last::Operand => {
                        in_parameters = !in_parameters;
                        (in_parameters, if in_parameters { Last::Tight } else { Last::Spaced })
                    }
                    "&" | "*" | "-" | "!" | "'" if last != Last::Operand => (true, Last::Tight),
                    _ => (true, Last::Spaced),
                };
                (spaced, operator, next)
            }
            word => {
                let word = word.to_string();
                let is_keyword = ["if", "match", "let", "in", "as", "mut", "with", "move"].contains(&word.as_str());
                (true, word, if is_keyword { Last::Spaced } else { Last::Operand })
            }
        };
        if spaced && last != Last::Tight {
            text.push(' ');
        }
        text.push_str(&piece);
        last = next;
    }
}

/// Whether the `<` at `index` follows the name of a type, and not a constant's, and is closed.
fn opens_arguments(tokens: &[TokenTree], index: usize) -> bool {
    let Some(TokenTree::Ident(name)) = tokens[..index].last() else { return false };
    let is_constant = name.to_string().len() > 1 && !name.to_string().contains(char::is_lowercase);
    is_capitalised(name) && !is_constant && tokens[index..].iter().any(|token| is_punct(Some(token), '>'))
}

fn continues(operator: &str, more: char, open_angles: usize) -> bool {
    match (operator, more) {
        (">", _) if open_angles > 0 => false,
        (":", ':') | (".", '.') | ("&", '&') | ("|", '|') | ("<", '<') | ("-" | "=" | ">", '>') => true,
        ("," | ";" | ":" | "?", _) => false,
        (_, more) => more == '=',
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn common_expressions_read_as_written() {
        for source in [
            "MoveTo(npc.home)",
            "subtree(Patrol<Vec<u8>>)",
            "LOW < x && x > 1",
            "npc.health < 20 && !npc.items[0].is_empty()",
            "Say::<Vec<u8>>::new(&mut x, -1).pace(a - b)",
            "Attack { damage: *power * 2 } with (&path)",
            "(0..=n).any(|i| i != 3)",
            "println!(\"{laps}\")",
        ] {
            assert_eq!(super::spell(&source.parse().unwrap()), source);
        }
    }
}
