/// Whether a [`Diagnostic`] stops the tree from being used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// One thing that is wrong, and where.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Diagnostic<Span> {
    /// How bad it is.
    pub severity: Severity,
    /// The offending text.
    pub span: Span,
    /// What is wrong and how to fix it.
    pub message: String,
}

/// Collects diagnostics, so that one pass reports them all.
#[derive(Debug, Clone)]
pub struct Report<Span> {
    /// In the order found.
    pub diagnostics: Vec<Diagnostic<Span>>,
}

impl<Span> Default for Report<Span> {
    fn default() -> Self {
        Self { diagnostics: Vec::new() }
    }
}

impl<Span> Report<Span> {
    /// Records an error.
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic { severity: Severity::Error, span, message: message.into() });
    }

    /// Records a warning.
    pub fn warning(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic { severity: Severity::Warning, span, message: message.into() });
    }

    /// Whether any diagnostic is an error.
    #[must_use]
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}
