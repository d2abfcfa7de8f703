//! Tests such as `{health} < 20 and not {fleeing}`.

use super::Lowerer;
use crate::limits::{MAX_ATTRIBUTES, MAX_VALUE_DEPTH};
use crate::model::text::COMPARISONS;
use crate::model::variable_in;
use crate::{Comparison, Expr, Span, Value, Word};

pub(super) fn parse(text: &str, span: &Span, lowerer: &mut Lowerer) -> Option<Expr> {
    let written = &span.source.text[span.bytes.clone()];
    let start = written.find(text).map(|at| span.bytes.start + at);
    let mut parser = Parser { text, rest: text.trim_start(), span, start, depth: 0, operands: 0, lowerer };
    let whole = parser.any()?;
    if parser.rest.is_empty() {
        Some(whole)
    } else {
        parser.expected("`and`, `or`, a comparison such as `==`, or the end")
    }
}

struct Parser<'a, 'b> {
    text: &'a str,
    rest: &'a str,
    span: &'a Span,
    /// Where the text begins in the file, unless escapes have changed it.
    start: Option<usize>,
    depth: usize,
    operands: usize,
    lowerer: &'a mut Lowerer<'b>,
}

fn is_in_word(c: char) -> bool {
    unicode_ident::is_xid_continue(c) || matches!(c, '.' | '-' | '+')
}

impl<'a> Parser<'a, '_> {
    /// The place of the next `length` bytes.
    fn here(&self, length: usize) -> Span {
        let at = self.start.map(|start| start + self.text.len() - self.rest.len());
        at.map_or_else(|| self.span.clone(), |at| self.span.source.span(at..at + length))
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        self.lowerer.error(&self.here(1), format!("expected {what} in this test"))
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self
            .rest
            .strip_prefix(token)
            .is_some_and(|after| !(token.starts_with(is_in_word) && after.starts_with(is_in_word)));
        if is_next {
            self.advance(token.len());
        }
        is_next
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_VALUE_DEPTH {
            return self.expected(&format!("at most {MAX_VALUE_DEPTH} levels"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn any(&mut self) -> Option<Expr> {
        self.chain(["or", "||"], Self::all, Expr::Any)
    }

    fn all(&mut self) -> Option<Expr> {
        self.chain(["and", "&&"], Self::single, Expr::All)
    }

    fn chain(
        &mut self,
        links: [&str; 2],
        part: fn(&mut Self) -> Option<Expr>,
        whole: fn(Vec<Expr>) -> Expr,
    ) -> Option<Expr> {
        let mut parts = vec![part(self)?];
        while links.iter().any(|link| self.eat(link)) {
            parts.push(part(self)?);
        }
        if parts.len() == 1 { parts.pop() } else { Some(whole(parts)) }
    }

    fn single(&mut self) -> Option<Expr> {
        if self.eat("not") || self.eat("!") {
            return Some(Expr::Not(Box::new(self.nested(Self::single)?)));
        }
        if self.eat("(") {
            let inner = self.nested(Self::any)?;
            return if self.eat(")") { Some(inner) } else { self.expected("`)`") };
        }
        if self.eat("exists") {
            return match self.operand()? {
                Expr::Variable(name) => Some(Expr::Exists(name)),
                other => self.lowerer.error(other.span(), "`exists` takes a variable"),
            };
        }
        let left = self.operand()?;
        match (COMPARISONS.into_iter().find(|(token, _)| self.eat(token)), left) {
            (Some((_, how)), left) => {
                let right = self.operand()?;
                self.lowerer.comparison(left, how, right)
            }
            (None, Expr::Constant(value, _)) if !matches!(value, Value::Boolean(_)) => {
                self.expected("a comparison such as `==`")
            }
            (None, left) => Some(left),
        }
    }

    fn operand(&mut self) -> Option<Expr> {
        self.operands += 1;
        if self.operands > MAX_ATTRIBUTES {
            return self.expected(&format!("at most {MAX_ATTRIBUTES} values"));
        }
        let start = self.here(1);
        self.lowerer.spend(&start, 1, 0)?;
        match self.rest.chars().next() {
            Some('{') => {
                let length = self.rest.find('}').map_or(0, |close| close + 1);
                let span = self.here(length);
                let Some(name) = variable_in(self.advance(length)) else {
                    return self.lowerer.error(&start, "expected a variable's name and `}` after this");
                };
                self.lowerer.reference(Word::new(name, &span))
            }
            Some(quote @ ('\'' | '"')) => Some(Expr::Constant(self.quoted(quote)?, start)),
            Some('[') => Some(Expr::Constant(self.nested(Self::list)?, start)),
            Some(first) if is_in_word(first) => self.word(),
            _ => self.expected("a variable or a value"),
        }
    }

    fn word(&mut self) -> Option<Expr> {
        let length = self.rest.find(|c| !is_in_word(c)).unwrap_or(self.rest.len());
        let span = self.here(length);
        let word = self.advance(length);
        let value = match (word, Value::number_or_text(word)) {
            ("true" | "false", _) => Value::Boolean(word == "true"),
            ("null", _) => Value::Null,
            (_, number @ Value::Number(_)) => number,
            (_, time) if time.as_duration().is_some() => time,
            _ if self.lowerer.declared.contains(word) || word.starts_with("event.") => {
                return self.lowerer.reference(Word::new(word, &span));
            }
            _ => {
                let message =
                    format!("`{word}` is not declared: write `{{{word}}}` for a variable, or `'{word}'` for text");
                return self.lowerer.error(&span, message);
            }
        };
        Some(Expr::Constant(value, span))
    }

    fn quoted(&mut self, quote: char) -> Option<Value> {
        let mut text = String::new();
        let mut chars = self.rest.char_indices().skip(1);
        while let Some((at, c)) = chars.next() {
            match c {
                '\\' => text.extend(chars.next().map(|(_, escaped)| escaped)),
                _ if c == quote => {
                    self.advance(at + 1);
                    return Some(Value::Text(text));
                }
                _ => text.push(c),
            }
        }
        self.expected("a closing quote for this text")
    }

    fn list(&mut self) -> Option<Value> {
        self.eat("[");
        let mut items = Vec::new();
        while !self.eat("]") {
            match self.operand()? {
                Expr::Constant(item, _) => items.push(item),
                other => {
                    return self.lowerer.error(other.span(), "a variable cannot be part of a constant");
                }
            }
            if !self.eat(",") && !self.rest.starts_with(']') {
                return self.expected("`,` or `]`");
            }
        }
        Some(Value::List(items))
    }
}

impl Lowerer<'_> {
    /// A comparison with its constant, if it has one, on the right.
    pub(super) fn comparison(&mut self, left: Expr, how: Comparison, right: Expr) -> Option<Expr> {
        let compare = |left, how, right| Some(Expr::Compare(Box::new(left), how, Box::new(right)));
        let Expr::Constant(constant, span) = &left else {
            return compare(left, how, right);
        };
        let mirrored = match (how, constant) {
            _ if matches!(right, Expr::Constant(..)) => {
                return self.error(span, "this compares two constants: write a variable as `{name}`");
            }
            (Comparison::Contains, Value::List(items)) if !items.is_empty() => {
                self.spend(span, items.len(), items.len() * right.to_string().len())?;
                let equals = |item: &Value| {
                    compare(right.clone(), Comparison::Equal, Expr::Constant(item.clone(), span.clone()))
                };
                return Some(Expr::Any(items.iter().filter_map(equals).collect()));
            }
            (Comparison::Contains, _) => {
                return self.error(span, "`contains` needs a variable or a list on its left");
            }
            (Comparison::Less, _) => Comparison::Greater,
            (Comparison::LessOrEqual, _) => Comparison::GreaterOrEqual,
            (Comparison::Greater, _) => Comparison::Less,
            (Comparison::GreaterOrEqual, _) => Comparison::LessOrEqual,
            (Comparison::Equal | Comparison::NotEqual, _) => how,
        };
        compare(right, mirrored, left)
    }
}
