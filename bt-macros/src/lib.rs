//! The compiler behind `bt_runtime::behavior_tree!`.
//!
//! Each stage hands the next a plain value: `parse` builds the tree model from tokens, `check`
//! reports what is wrong with it, `layout` decides where its state lives, and `emit` writes Rust.

#![forbid(unsafe_code)]

mod check;
mod emit;
mod layout;
mod parse;
mod syntax;
mod tokens;

use proc_macro2::TokenStream;

use crate::syntax::Report;

/// Compiles trees. Call it through `bt_runtime::behavior_tree!`, which puts its own path first.
#[proc_macro]
pub fn compile(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let mut input = TokenStream::from(input).into_iter();
    let runtime = input.next().into_iter().collect();
    expand(&runtime, input.collect()).into()
}

/// A tree with errors is emitted too, around stand-in nodes, so that its uses add no more errors.
fn expand(runtime: &TokenStream, input: TokenStream) -> TokenStream {
    let mut report = Report::default();
    let mut declarations = parse::declarations(input, &mut report);
    check::subtree_cycles(&mut declarations, &mut report);
    let mut output = emit::errors(&report);
    for mut declaration in declarations {
        let report = check::declaration(&mut declaration);
        let layout = layout::Layout::of(&declaration);
        output.extend(emit::tree(runtime, &declaration, &layout, &report));
    }
    output
}
