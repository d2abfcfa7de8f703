//! Finds the names that an expression takes from around it, as Rust would scope them.
//!
//! A tree's variable is a field, so each use of its bare name is rewritten. A closure's parameter
//! or a `let` of the same name must not be.

mod macros;

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};

use super::{is_parsable, pattern_bindings, same_name};

/// The free names of an expression, and the expression itself if it parses.
pub(crate) fn free_names(tokens: &TokenStream) -> (Vec<Ident>, Option<syn::Expr>) {
    let mut walker = Walker { bound: Vec::new(), free: Vec::new(), replace: &|_| None };
    let mut parsed = parse(tokens);
    match &mut parsed {
        Some(expr) => walker.visit_expr_mut(expr),
        None => drop(walker.visit_tokens(tokens)),
    }
    (walker.free, parsed)
}

/// The expression, with each free name for which `replace` has tokens replaced by them.
pub(crate) fn replace_names(tokens: &TokenStream, replace: &dyn Fn(&Ident) -> Option<TokenStream>) -> TokenStream {
    let mut walker = Walker { bound: Vec::new(), free: Vec::new(), replace };
    match parse(tokens) {
        Some(mut expr) => {
            walker.visit_expr_mut(&mut expr);
            expr.into_token_stream()
        }
        None => walker.visit_tokens(tokens),
    }
}

fn parse(tokens: &TokenStream) -> Option<syn::Expr> {
    is_parsable(tokens).then(|| syn::parse2(tokens.clone()).ok())?
}

struct Walker<'a> {
    bound: Vec<Ident>,
    free: Vec<Ident>,
    replace: &'a dyn Fn(&Ident) -> Option<TokenStream>,
}

impl Walker<'_> {
    fn visit_name(&mut self, name: &Ident) -> Option<TokenStream> {
        if self.bound.iter().any(|bound| same_name(bound, name)) {
            return None;
        }
        self.free.push(name.clone());
        (self.replace)(name)
    }

    fn bind(&mut self, pattern: &mut syn::Pat) {
        match pattern {
            syn::Pat::Type(typed) => self.bind(&mut typed.pat),
            syn::Pat::Guard(guarded) => {
                self.bind(&mut guarded.pat);
                self.visit_expr_mut(&mut guarded.guard);
            }
            _ => self.bound.extend(pattern_bindings(&pattern.to_token_stream())),
        }
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outside = self.bound.len();
        visit(self);
        self.bound.truncate(outside);
    }
}

pub(crate) fn is_identifier(name: &str) -> bool {
    let mut characters = name.chars();
    characters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && characters.all(unicode_ident::is_xid_continue)
}

impl VisitMut for Walker<'_> {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        match expr {
            syn::Expr::Path(path) if path.qself.is_none() => {
                if let Some(tokens) = path.path.get_ident().and_then(|name| self.visit_name(name)) {
                    *expr = syn::Expr::Verbatim(tokens);
                }
            }
            syn::Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.bind(&mut test.pat);
            }
            syn::Expr::Closure(closure) => self.scoped(|walker| {
                closure.inputs.iter_mut().for_each(|input| walker.bind(input));
                walker.visit_expr_mut(&mut closure.body);
            }),
            syn::Expr::ForLoop(each) => self.scoped(|walker| {
                walker.visit_expr_mut(&mut each.expr);
                walker.bind(&mut each.pat);
                walker.visit_block_mut(&mut each.body);
            }),
            syn::Expr::If(choice) => {
                self.scoped(|walker| {
                    walker.visit_expr_mut(&mut choice.cond);
                    walker.visit_block_mut(&mut choice.then_branch);
                });
                if let Some((_, otherwise)) = &mut choice.else_branch {
                    self.visit_expr_mut(otherwise);
                }
            }
            syn::Expr::While(_) => self.scoped(|walker| visit_mut::visit_expr_mut(walker, expr)),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|walker| {
            walker.bind(&mut arm.pat);
            walker.visit_expr_mut(&mut arm.body);
        });
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped(|walker| visit_mut::visit_block_mut(walker, block));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        if let Some(init) = &mut local.init {
            self.visit_local_init_mut(init);
        }
        self.bind(&mut local.pat);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        self.visit_expr_mut(&mut field.expr);
        if matches!(field.expr, syn::Expr::Verbatim(_)) {
            field.colon_token.get_or_insert_with(|| syn::Token![:](Span::call_site()));
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        self.visit_call(call);
    }

    // An inner item sees no local names.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::*;

    fn starred(source: &str) -> String {
        let star = |name: &Ident| (name == "n").then(|| quote!((*n)));
        super::super::spell(&replace_names(&source.parse().unwrap(), &star))
    }

    #[test]
    fn only_free_uses_are_replaced() {
        assert_eq!(starred("f(n, x.n, n::m, |n| n + 1, S { n })"), "f((*n), x.n, n::m, |n| n + 1, S { n: (*n) })");
        assert_eq!(starred("{ let n = n; n }"), "{ let n = (*n); n }");
        assert_eq!(starred("if let Some(n) = n { n } else { n }"), "if let Some(n) = (*n) { n } else { (*n) }");
        assert_eq!(starred("matches!(n, Some(n) if n > 1)"), "matches!((*n), Some(n) if n > 1)");
        assert_eq!(starred("vec![0; n]"), "vec![0; (*n)]");
        assert_eq!(starred("n."), "(*n).");
    }

    #[test]
    fn macros_arguments_are_scoped_as_expressions() {
        for (source, rewritten) in [
            ("vec![P { n }; 3]", "vec![P { n: (*n) }; 3]"),
            ("vec![f(|a, n| n); n]", "vec![f(|a, n| n); (*n)]"),
            ("run!(n = 3)", "run!((*n) = 3)"),
            ("info!(n = n)", "info!(n = (*n))"),
            ("say!(\"{n}\", n = n + 1)", "say!(\"{n}\", n = (*n) + 1)"),
            ("json!({ n: f(|n| n), \"b\": { \"c\": n } })", "json!({ n: f(|n| n), \"b\": { \"c\": (*n) } })"),
            ("map!(n => a::n, ?n)", "map!((*n) => a::n, ? (*n))"),
        ] {
            assert_eq!(starred(source), rewritten);
        }
    }

    #[test]
    fn format_strings_use_names() {
        let (free, _) = free_names(&quote!(format!("{{a}} {b:?} {c:>0d$.e$} {0}")));
        assert_eq!(free.iter().map(Ident::to_string).collect::<Vec<_>>(), ["b", "c", "d", "e"]);
    }
}
