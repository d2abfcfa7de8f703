//! Errors and warnings, in forms that rustc shows at the user's token.

use bt_model::{Diagnostic, Severity};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::Emitter;
use crate::syntax::{Report, Site};
use crate::tokens::{flatten, is_word};

pub(super) fn error(span: Span, message: &str) -> TokenStream {
    syn::Error::new(span, message).into_compile_error()
}

fn messages(report: &Report, severity: Severity) -> impl Iterator<Item = (Span, String)> {
    let chosen = report.diagnostics.iter().filter(move |diagnostic| diagnostic.severity == severity);
    chosen.map(|Diagnostic { span: Site { span, in_file }, message, .. }| match in_file {
        Some(place) => (*span, format!("{}:{}:{}: {message}", place.file, place.line, place.column)),
        None => (*span, message.clone()),
    })
}

pub(crate) fn errors(report: &Report) -> TokenStream {
    let errors = messages(report, Severity::Error).map(|(span, message)| error(span, &message));
    // In a block, or rustc would stop reporting unknown names in the user's module.
    errors.map(|error| quote!(const _: () = { #error };)).collect()
}

impl Emitter<'_> {
    /// A stable macro can only warn through a lint, and `deprecated` is the one with a message.
    pub(super) fn warnings(&self, report: &Report) -> TokenStream {
        let is_allowed = self.declaration.attributes.iter().any(|attribute| {
            let says = |word| flatten(&attribute.meta).any(|(_, token)| is_word(Some(&token), word));
            says("allow") && says("unreachable_code")
        });
        let warning = |(span, message): (Span, String)| {
            let used = quote_spanned!(span=> Warning);
            quote! { { #[deprecated(note = #message)] struct Warning; let _ = #used; } }
        };
        messages(report, Severity::Warning).filter(|_| !is_allowed).map(warning).collect()
    }
}
