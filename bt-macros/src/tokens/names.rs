//! Finds the names that an expression takes from around it, as Rust would scope them.
//!
//! A tree's variable is a field, so each use of its bare name is rewritten. A closure's parameter
//! or a `let` of the same name must not be.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};

use super::{is_operator, is_parsable, is_punct, pattern_bindings, same_name, to_stream, to_vec};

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

    /// Notes `{name}` and `name$`. They stay as they are: a reference formats as what it points to.
    fn visit_format_string(&mut self, literal: &Literal) {
        let text = literal.to_string().replace("{{", "");
        for placeholder in text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)) {
            let (argument, format) = placeholder.split_once(':').unwrap_or((placeholder, ""));
            let widths = format.split_inclusive('$').filter_map(|part| {
                let name = part.strip_suffix('$')?.rsplit(|c| !unicode_ident::is_xid_continue(c)).next()?;
                Some(name.trim_start_matches(|c: char| c.is_ascii_digit()))
            });
            for name in std::iter::once(argument.trim()).chain(widths).filter(|name| is_identifier(name)) {
                self.visit_name(&Ident::new(name, literal.span()));
            }
        }
    }

    /// For what does not parse: takes every name that is no field, path or macro.
    fn visit_tokens(&mut self, tokens: &TokenStream) -> TokenStream {
        let tokens = to_vec(tokens);
        let mut output = TokenStream::new();
        for (index, token) in tokens.iter().enumerate() {
            let replacement = match token {
                TokenTree::Group(group) => {
                    let mut visited = Group::new(group.delimiter(), self.visit_tokens(&group.stream()));
                    visited.set_span(group.span());
                    Some(visited.into_token_stream())
                }
                TokenTree::Ident(name) if stands_alone(&tokens, index) => self.visit_name(name),
                TokenTree::Literal(literal) => {
                    self.visit_format_string(literal);
                    None
                }
                _ => None,
            };
            output.extend(replacement.unwrap_or_else(|| token.clone().into()));
        }
        output
    }

    /// `matches!(value, pattern if guard)`, whose second argument reads as an expression but binds.
    fn visit_matches(&mut self, tokens: &TokenStream) -> Option<TokenStream> {
        let mut arguments = to_vec(tokens);
        let comma = arguments.iter().position(|token| is_punct(Some(token), ','))?;
        let mut pattern = arguments.split_off(comma);
        let guard = pattern.iter().position(|token| super::is_word(Some(token), "if"));
        let guard = guard.map(|at| pattern.split_off(at + 1)).unwrap_or_default();
        let mut output = self.visit_arguments(&to_stream(&arguments), false);
        output.extend(pattern.iter().cloned());
        self.scoped(|walker| {
            walker.bound.extend(pattern_bindings(&to_stream(&pattern)));
            output.extend(walker.visit_arguments(&to_stream(&guard), false));
        });
        Some(output)
    }

    /// Visits whatever reads as an expression between separators, as in `vec![…; n]` or `json!({ "a": … })`.
    fn visit_pieces(&mut self, tokens: &TokenStream) -> TokenStream {
        let tokens = to_vec(tokens);
        let is_boundary = |index: usize| index == tokens.len() || separator_length(&tokens, index) > 0;
        let (mut output, mut start) = (TokenStream::new(), 0);
        while start < tokens.len() {
            let mut ends = (start..=tokens.len()).filter(|&end| is_boundary(end));
            let first = ends.clone().next().unwrap_or(tokens.len());
            // A closure's parameters hold separators of their own.
            let parsed = ends.find_map(|end| {
                let is_label = is_punct(tokens.get(end), ':');
                Some((end, syn::parse2::<syn::Expr>(to_stream(&tokens[start..end])).ok().filter(|_| !is_label)?))
            });
            let end = match (parsed, &tokens[start..first]) {
                (Some((end, mut expr)), _) => {
                    self.visit_argument(&mut expr);
                    expr.to_tokens(&mut output);
                    end
                }
                (None, [TokenTree::Group(group)]) => {
                    let mut visited = Group::new(group.delimiter(), self.visit_pieces(&group.stream()));
                    visited.set_span(group.span());
                    visited.to_tokens(&mut output);
                    first
                }
                (None, _) => {
                    // With its separator, which tells a label from a name.
                    let end = first + separator_length(&tokens, first);
                    output.extend(self.visit_tokens(&to_stream(&tokens[start..end])));
                    start = end;
                    continue;
                }
            };
            start = end + separator_length(&tokens, end);
            output.extend(tokens[end..start].iter().cloned());
        }
        output
    }

    fn visit_argument(&mut self, argument: &mut syn::Expr) {
        match argument {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => self.visit_format_string(&text.token()),
            _ => self.visit_expr_mut(argument),
        }
    }

    /// With a format string, or if `logs`, `name = value` names an argument and assigns nothing.
    fn visit_arguments(&mut self, tokens: &TokenStream, logs: bool) -> TokenStream {
        let Ok(mut arguments) = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated.parse2(tokens.clone()) else {
            return self.visit_pieces(tokens);
        };
        let has_names =
            logs || arguments.iter().any(|argument| matches!(argument, syn::Expr::Lit(_) | syn::Expr::Macro(_)));
        for argument in &mut arguments {
            match argument {
                syn::Expr::Assign(named) if has_names && matches!(*named.left, syn::Expr::Path(_)) => {
                    self.visit_expr_mut(&mut named.right)
                }
                _ => self.visit_argument(argument),
            }
        }
        arguments.into_token_stream()
    }
}

pub(crate) fn is_identifier(name: &str) -> bool {
    let mut characters = name.chars();
    characters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && characters.all(unicode_ident::is_xid_continue)
}

/// How many tokens the `,`, `;`, `:` or `=>` at `index` has; 0 for anything else.
fn separator_length(tokens: &[TokenTree], index: usize) -> usize {
    let is_path = |index: usize| is_operator(&tokens[index..], [':', ':']);
    let is_colon = is_punct(tokens.get(index), ':') && !is_path(index) && !index.checked_sub(1).is_some_and(is_path);
    if is_operator(&tokens[index..], ['=', '>']) {
        return 2;
    }
    usize::from(is_colon || is_punct(tokens.get(index), ',') || is_punct(tokens.get(index), ';'))
}

fn stands_alone(tokens: &[TokenTree], index: usize) -> bool {
    let follows = |operator| index >= 2 && is_operator(&tokens[index - 2..], operator);
    let previous = index.checked_sub(1).map(|previous| &tokens[previous]);
    let rest = &tokens[index + 1..];
    let is_member =
        (is_punct(previous, '.') && !follows(['.', '.'])) || follows([':', ':']) || is_punct(previous, '\'');
    let is_head = is_punct(rest.first(), ':') || (is_punct(rest.first(), '!') && !is_operator(rest, ['!', '=']));
    !is_member && !is_head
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
        let name = call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let logs = ["trace", "debug", "info", "warn", "error", "event", "span"].iter().any(|word| name.ends_with(word));
        let visited = name.ends_with("matches").then(|| self.visit_matches(&call.tokens)).flatten();
        call.tokens = visited.unwrap_or_else(|| self.visit_arguments(&call.tokens, logs));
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
