//! A list of tokens, taken from the front. Unlike `syn`'s, it can go on after an error.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

use crate::tokens::{is_group, is_operator, is_punct, is_word, to_vec};

pub(super) struct Cursor {
    tokens: Vec<TokenTree>,
    position: usize,
    /// Where to report something that is missing at the end.
    end: Span,
}

impl Cursor {
    pub(super) fn new(tokens: &TokenStream, end: Span) -> Self {
        Self { tokens: to_vec(tokens), position: 0, end }
    }

    pub(super) fn inside(group: &Group) -> Self {
        Self::new(&group.stream(), group.span_close())
    }

    pub(super) fn rest(&self) -> &[TokenTree] {
        &self.tokens[self.position..]
    }

    pub(super) fn peek(&self) -> Option<&TokenTree> {
        self.rest().first()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest().is_empty()
    }

    pub(super) fn span(&self) -> Span {
        self.peek().map_or(self.end, TokenTree::span)
    }

    pub(super) fn take(&mut self, count: usize) -> Vec<TokenTree> {
        let taken = self.rest()[..count.min(self.rest().len())].to_vec();
        self.position += taken.len();
        taken
    }

    /// Unwraps a fragment that a `macro_rules!` passed in, such as `$node:expr`.
    pub(super) fn open_fragment(&mut self) {
        while let Some(TokenTree::Group(group)) = self.peek()
            && group.delimiter() == Delimiter::None
        {
            let inner = group.stream();
            self.tokens.splice(self.position..=self.position, inner);
        }
    }

    fn eat(&mut self, matches: bool) -> Option<TokenTree> {
        matches.then(|| self.take(1).pop())?
    }

    pub(super) fn eat_punct(&mut self, symbol: char) -> bool {
        self.eat(is_punct(self.peek(), symbol)).is_some()
    }

    pub(super) fn eat_arrow(&mut self) -> bool {
        is_operator(self.rest(), ['=', '>']) && !self.take(2).is_empty()
    }

    pub(super) fn eat_word(&mut self, word: &str) -> Option<TokenTree> {
        self.eat(is_word(self.peek(), word))
    }

    pub(super) fn eat_ident(&mut self) -> Option<Ident> {
        self.open_fragment();
        match self.eat(matches!(self.peek(), Some(TokenTree::Ident(_))))? {
            TokenTree::Ident(ident) => Some(ident),
            _ => None,
        }
    }

    pub(super) fn eat_group(&mut self, delimiter: Delimiter) -> Option<Group> {
        match self.eat(is_group(self.peek(), delimiter))? {
            TokenTree::Group(group) => Some(group),
            _ => None,
        }
    }

    /// Takes tokens until `stop` accepts what is left.
    pub(super) fn take_until(&mut self, stop: impl Fn(&[TokenTree]) -> bool) -> Vec<TokenTree> {
        let rest = self.rest();
        self.take((0..rest.len()).find(|&index| stop(&rest[index..])).unwrap_or(rest.len()))
    }

    /// Takes one item of a list: everything before the next `,` or `=>` that is not part of it.
    pub(super) fn take_item(&mut self) -> Vec<TokenTree> {
        self.take(item_length(self.rest()))
    }

    /// After an error: drops the rest of this item of a list.
    pub(super) fn skip_item(&mut self) {
        self.take_item();
        while self.eat_arrow() {
            self.take_item();
        }
    }

    /// Takes what is left as a list with commas between its items.
    pub(super) fn take_list(mut self) -> Vec<Vec<TokenTree>> {
        let mut items = Vec::new();
        while !self.is_empty() {
            let start = self.position;
            self.skip_item();
            items.push(self.tokens[start..self.position].to_vec());
            self.eat_punct(',');
        }
        items
    }
}

/// Commas also separate generic arguments and closure parameters, which have no brackets.
pub(super) fn item_length(tokens: &[TokenTree]) -> usize {
    let (mut index, mut in_cast) = (0, false);
    while let Some(token) = tokens.get(index) {
        let rest = &tokens[index..];
        if is_punct(Some(token), ',') || is_operator(rest, ['=', '>']) {
            break;
        }
        let previous = index.checked_sub(1).map(|previous| &tokens[previous]);
        let begins_operand = match previous {
            Some(TokenTree::Punct(punct)) => matches!(punct.as_char(), '=' | ':'),
            other => other.is_none() || is_word(other, "move"),
        };
        in_cast |= is_word(Some(token), "as");
        index += if is_punct(Some(token), '<') && (begins_operand || in_cast) {
            angles_length(rest).unwrap_or(1)
        } else if is_punct(Some(token), '|') && begins_operand && previous.is_some() {
            rest[1..].iter().position(|token| is_punct(Some(token), '|')).map_or(1, |length| length + 2)
        } else {
            1
        };
    }
    index
}

/// The length of the `<…>` that `tokens` begin with, if it closes.
pub(super) fn angles_length(tokens: &[TokenTree]) -> Option<usize> {
    let mut open = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        let after = |first| index > 0 && is_operator(&tokens[index - 1..], [first, '>']);
        if is_punct(Some(token), '<') {
            open += 1;
        } else if after('=') {
            return None;
        } else if is_punct(Some(token), '>') && !after('-') {
            open = open.checked_sub(1)?;
        }
        if open == 0 {
            return (index > 0).then_some(index + 1);
        }
    }
    None
}
