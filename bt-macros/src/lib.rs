//! The compiler behind `bt_runtime::behavior_tree!`.

#![forbid(unsafe_code)]

/// Compiles trees. Call it through `bt_runtime::behavior_tree!`.
#[proc_macro]
pub fn compile(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let error = quote::quote!(::core::compile_error!("the compiler has no stages yet"););
    error.into()
}
