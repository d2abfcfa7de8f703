//! "Did you mean", at a bounded cost.

use crate::Report;

/// A search costs the product of the names' lengths and the number of candidates, so there is none
/// for an absurd name, or once there is more to report than anyone will read.
pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    report: &Report,
) -> Option<String> {
    if word.len() > 200 || report.diagnostics.len() > 500 {
        return None;
    }
    let nearest = bt_model::nearest(word, candidates.into_iter().take(2_000))?;
    Some(format!(": did you mean `{nearest}`?"))
}
