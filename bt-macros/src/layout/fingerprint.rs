//! Hashes that tell a save whether it belongs to this tree.
//!
//! Saves hold them, so what goes in and how it is mixed can never change. Numbers, commas and the
//! context's name are left out: tuning and formatting must not invalidate a save.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use crate::syntax::{Declaration, Kind, Node};
use crate::tokens::{flatten, is_punct, plain};

pub(crate) struct Fingerprints {
    /// Of the nodes and the variables.
    pub(crate) shape: u64,
    /// Of the variables' names and types alone.
    #[cfg_attr(not(feature = "serde"), allow(dead_code, reason = "only saves hold it"))]
    pub(crate) variables: u64,
}

impl Fingerprints {
    pub(super) fn of(declaration: &Declaration) -> Self {
        let context = declaration.context.as_ref().map(|context| &context.name);
        let mut hash = Fnv { state: 0xCBF2_9CE4_8422_2325, context };
        for variable in &declaration.tree.variables {
            hash.word(&plain(&variable.name));
            hash.tokens(&variable.ty, Numbers::Count);
        }
        let variables = hash.state;
        declaration.tree.root.walk().for_each(|node| hash.node(node));
        Self { shape: hash.state, variables }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Numbers {
    Count,
    AreTuning,
}

/// FNV-1a, over words that each end in a byte that UTF-8 never holds.
struct Fnv<'a> {
    state: u64,
    context: Option<&'a Ident>,
}

impl Fnv<'_> {
    fn word(&mut self, word: &str) {
        for byte in word.bytes().chain([0xFF]) {
            self.state = (self.state ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        }
    }

    fn node(&mut self, node: &Node) {
        self.word(node.kind.keyword());
        self.word(&node.children.len().to_string());
        self.word(node.name.as_ref().map_or("", |name| &name.text));
        let code: Vec<&TokenStream> = match &node.kind {
            // The code of a file's nodes is generated, and changes as the file is tuned.
            Kind::Leaf(value) | Kind::Custom(value) if value.wired => {
                return self.word(&value.label);
            }
            Kind::Condition(_) | Kind::WaitUntil(_) | Kind::Action(_) | Kind::Finally(_) | Kind::If { .. }
                if node.span.in_file.is_some() =>
            {
                return;
            }
            Kind::Leaf(value) | Kind::Custom(value) => {
                self.tokens(&value.ty, Numbers::Count);
                vec![&value.expr.tokens]
            }
            Kind::Condition(expr) | Kind::WaitUntil(expr) => vec![&expr.tokens],
            Kind::Action(effect) | Kind::Finally(effect) => vec![&effect.expr.tokens],
            Kind::Subtree(subtree) => {
                self.word(&subtree.label);
                subtree.inputs.iter().map(|(_, expr)| &expr.tokens).collect()
            }
            Kind::If { conditions, .. } => conditions.iter().map(|condition| &condition.tokens).collect(),
            Kind::Match { value, patterns, .. } => {
                std::iter::once(&value.tokens).chain(patterns.iter().map(|pattern| &pattern.tokens)).collect()
            }
            Kind::Events(arms) => arms.iter().map(|arm| &arm.pattern.tokens).collect(),
            Kind::Passes(_, count) => {
                self.word(if count.is_some() { "counted" } else { "endless" });
                Vec::new()
            }
            _ => Vec::new(),
        };
        for tokens in code {
            self.tokens(tokens, Numbers::AreTuning);
        }
    }

    fn tokens(&mut self, tokens: &TokenStream, numbers: Numbers) {
        let is_number = |token: Option<&TokenTree>| {
            numbers == Numbers::AreTuning
                && matches!(token, Some(TokenTree::Literal(literal)) if literal.to_string().starts_with(|c: char| c == '-' || c.is_ascii_digit()))
        };
        let is_visible =
            |token: &TokenTree| !matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::None);
        let tokens: Vec<TokenTree> = flatten(tokens).map(|(_, token)| token).filter(is_visible).collect();
        for (index, token) in tokens.iter().enumerate() {
            let is_sign = is_punct(Some(token), '-') && is_number(tokens.get(index + 1));
            match token {
                _ if is_sign || is_punct(Some(token), ',') => {}
                _ if is_number(Some(token)) => self.word("0"),
                TokenTree::Group(_) => self.word("("),
                TokenTree::Ident(name) if Some(name) == self.context && !is_punct(tokens[..index].last(), '.') => {
                    self.word("$")
                }
                _ => self.word(&token.to_string()),
            }
        }
        self.word("");
    }
}
