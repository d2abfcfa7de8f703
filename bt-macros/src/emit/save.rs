use super::Emitter;
impl Emitter<'_> {
    pub(super) fn saving(&self) -> proc_macro2::TokenStream {
        self.for_derive(crate::syntax::Reach::Serialize, |_| quote::quote!())
    }
}
