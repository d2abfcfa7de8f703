//! Faults, shown with their source line and a caret.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use bt_model::Severity;

use crate::Span;

/// One error or warning: its `severity`, its `span` and its `message`. [`render`] shows it.
pub type Diagnostic = bt_model::Diagnostic<Span>;

/// Collects diagnostics, so that one pass reports them all.
pub type Report = bt_model::Report<Span>;

/// How many errors are displayed.
const SHOWN: usize = 50;

/// How many characters at most are shown on each side of the caret.
const MARGIN: usize = 1_000;

/// Why a file cannot be used. It displays each error with its source line and a caret.
#[derive(Clone)]
#[non_exhaustive]
pub struct Errors {
    /// The errors, by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read or looked for: a change to one of them may mend the fault.
    pub files: Vec<PathBuf>,
}

impl Errors {
    /// The warnings of a report that holds no error.
    ///
    /// # Errors
    ///
    /// Its errors, if it has any.
    #[doc(hidden)]
    pub fn sift(report: Report, files: &[PathBuf]) -> Result<Vec<Diagnostic>, Self> {
        let failed = report.has_errors();
        let mut diagnostics = report.diagnostics;
        // A subtree that is used twice has each of its faults found twice.
        let mut seen = HashSet::new();
        diagnostics.retain(|Diagnostic { severity, span, message, .. }| {
            (*severity == Severity::Error) == failed
                && seen.insert((std::sync::Arc::as_ptr(&span.source), span.bytes.start, message.clone()))
        });
        diagnostics.sort_by(|a, b| (a.span.file(), a.span.bytes.start).cmp(&(b.span.file(), b.span.bytes.start)));
        if failed {
            let files = files.to_vec();
            return Err(Self { diagnostics, files });
        }
        Ok(diagnostics)
    }

    /// One error.
    #[doc(hidden)]
    pub fn one(span: Span, message: impl Into<String>) -> Self {
        let files = vec![span.file().to_owned()];
        let mut report = Report::default();
        report.error(span, message);
        Self { diagnostics: report.diagnostics, files }
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<_> = self.diagnostics.iter().take(SHOWN).map(render).collect();
        f.write_str(&shown.join("\n\n"))?;
        match self.diagnostics.len() - shown.len() {
            0 => Ok(()),
            more => write!(f, "\n\nand {more} more"),
        }
    }
}

/// As `Display`, so that `unwrap` and `?` in `main` show the source lines.
impl fmt::Debug for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Errors {}

/// A diagnostic with its file, line and column, its source line and a caret.
#[must_use]
pub fn render(diagnostic: &Diagnostic) -> String {
    let Diagnostic { severity, span, message, .. } = diagnostic;
    let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = Group::with_title(level.primary_title(message.as_str()));
    let place = span.to_string();
    let text = &span.source.text;
    if text.is_empty() {
        return Renderer::plain().render(&[title.element(Origin::path(place))]);
    }
    // Only what is near the caret is handed over, as a whole file may be one line.
    let (line_start, start) = (span.line_start(), span.bytes.start);
    let before = text[line_start..start].char_indices().rev().take(MARGIN);
    let from = before.last().map_or(start, |(at, _)| line_start + at);
    let after = text[start..].chars().take(MARGIN).take_while(|&c| c != '\n');
    let to = start + after.map(char::len_utf8).sum::<usize>();
    let caret = AnnotationKind::Primary.span(start - from..span.bytes.end.min(to) - from);
    let snippet = Snippet::source(&text[from..to]).line_start(span.line()).annotation(caret);
    let group = if from == line_start {
        title.element(snippet.path(span.file().to_string_lossy()))
    } else {
        title.element(Origin::path(place)).element(snippet)
    };
    Renderer::plain().render(&[group])
}
