//! What the spelling of a pattern, and of the value that it matches, says about them.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;

use super::{flatten, is_capitalised, is_equals_sign, is_operator, is_parsable, is_punct, is_word, to_stream, to_vec};

/// The names that a pattern binds. As in Rust's style, capitalised names are constants.
pub(crate) fn pattern_bindings(pattern: &TokenStream) -> Vec<Ident> {
    let mut bindings: Vec<Ident> = Vec::new();
    let mut lists = vec![to_vec(pattern)];
    while let Some(tokens) = lists.pop() {
        for (index, token) in tokens.iter().enumerate() {
            let next = tokens.get(index + 1);
            match token {
                TokenTree::Group(group) => lists.push(to_vec(&group.stream())),
                TokenTree::Ident(name) => {
                    let in_path = index >= 2 && is_operator(&tokens[index - 2..], [':', ':']);
                    let is_head = matches!(next, Some(TokenTree::Group(group)) if group.delimiter() != Delimiter::None)
                        || is_punct(next, ':')
                        || is_punct(next, '!');
                    let is_keyword = ["_", "ref", "mut", "true", "false"].iter().any(|word| name == word);
                    if !(in_path || is_head || is_keyword || is_capitalised(name) || bindings.contains(name)) {
                        bindings.push(name.clone());
                    }
                }
                _ => {}
            }
        }
    }
    bindings
}

/// The names that the `let`s of an `if` condition bind.
pub(crate) fn let_bindings(condition: &TokenStream) -> Vec<Ident> {
    let tokens = to_vec(condition);
    let lets = (0..tokens.len()).filter(|&index| is_word(tokens.get(index), "let"));
    lets.flat_map(|start| {
        let end = (start..tokens.len()).find(|&index| is_equals_sign(&tokens, index)).unwrap_or(tokens.len());
        pattern_bindings(&to_stream(&tokens[start + 1..end]))
    })
    .collect()
}

/// A `|` between alternatives that bind names and might both match one value.
pub(crate) fn overlapping_alternatives(pattern: &TokenStream) -> Option<TokenTree> {
    let inner = flatten(pattern).filter_map(|(_, token)| match token {
        TokenTree::Group(group) => Some(group.stream()),
        _ => None,
    });
    std::iter::once(pattern.clone()).chain(inner).find_map(|list| {
        to_vec(&list).split(|token| is_punct(Some(token), ',')).find_map(|item| {
            let is_bar = |token: &TokenTree| is_punct(Some(token), '|');
            let mut variants = HashSet::new();
            let is_distinct = |alternative: &[TokenTree]| match alternative {
                [.., TokenTree::Ident(variant), TokenTree::Group(_)] => variants.insert(variant.to_string()),
                _ => pattern_bindings(&to_stream(alternative)).is_empty(),
            };
            let overlaps = !item.split(is_bar).all(is_distinct) && !pattern_bindings(&to_stream(item)).is_empty();
            item.iter().find(|token| overlaps && is_bar(token)).cloned()
        })
    })
}

/// Whether `let PATTERN = VALUE` binds by reference and only looks: doing it twice changes nothing.
pub(crate) fn is_plain_borrow(test: &TokenStream) -> bool {
    let Some(Ok(Expr::Let(test))) = is_parsable(test).then(|| syn::parse2(test.clone())) else {
        return false;
    };
    let has_ref = flatten(&test.pat.to_token_stream()).any(|(_, token)| is_word(Some(&token), "ref"));
    borrows(&test.expr).is_some_and(|borrows| borrows || has_ref)
}

/// The standard library's ways to look inside a value, each with how many arguments it takes.
const ACCESSORS: [(&str, usize); 15] = [
    ("as_ref", 0),
    ("as_mut", 0),
    ("as_deref", 0),
    ("as_deref_mut", 0),
    ("as_slice", 0),
    ("as_mut_slice", 0),
    ("as_str", 0),
    ("first", 0),
    ("first_mut", 0),
    ("last", 0),
    ("last_mut", 0),
    ("front", 0),
    ("back", 0),
    ("get", 1),
    ("get_mut", 1),
];

/// Whether the value holds a reference; `None` if evaluating it might have an effect.
fn borrows(value: &Expr) -> Option<bool> {
    match value {
        Expr::Path(_) | Expr::Lit(_) => Some(false),
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. }) => borrows(expr),
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => borrows(expr).map(|_| false),
        Expr::Reference(reference) => borrows(&reference.expr).map(|_| true),
        Expr::Index(index) => borrows(&index.index).and(borrows(&index.expr)),
        Expr::Tuple(tuple) => tuple.elems.iter().try_fold(false, |any, item| Some(borrows(item)? || any)),
        Expr::MethodCall(call)
            if ACCESSORS.iter().any(|&(name, count)| call.method == name && call.args.len() == count) =>
        {
            call.args.iter().chain([&*call.receiver]).all(|part| borrows(part).is_some()).then_some(true)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_borrow_with_no_effect_is_plain() {
        let is_plain = |test: &&str| is_plain_borrow(&test.parse().unwrap());
        let plain = ["let Some(x) = &a.b[0]", "let Some(ref x) = a.b", "let Some(x) = a.map.get_mut(&a.key)"];
        assert!(plain.iter().all(is_plain));
        let others =
            ["let Some(x) = a.b", "let Some(x) = &a.pop()", "let Some(x) = a.cell.get()", "let X(x) = &a && b"];
        assert_eq!(others.into_iter().find(is_plain), None);
    }

    #[test]
    fn different_variants_do_not_overlap() {
        let overlaps = |pattern: &&str| overlapping_alternatives(&pattern.parse().unwrap()).is_some();
        assert!(["Hit(a, b) | Hit(b, a)", "Pair((a, 0) | (0, a))"].iter().all(overlaps));
        let distinct = ["E::Hit(a) | E::Burn { a }", "Hit(a, 1 | 2)", "a @ (Hit(1) | Hit(2))", "Hit(a @ (1 | 2))"];
        assert_eq!(distinct.into_iter().find(overlaps), None);
    }
}
