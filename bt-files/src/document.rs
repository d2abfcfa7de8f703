//! What reading a file gives.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::{Catalogue, Diagnostic, Errors, Span, Tree, Word};

/// The trees of a file and of the files that it includes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Document {
    /// Every tree. Those of the file itself come first.
    pub trees: Vec<Tree>,
    /// The index of the tree to run, if the file says so or leaves no doubt.
    pub main: Option<usize>,
    /// The node types that the files describe, in a `TreeNodesModel` say.
    pub catalogue: Catalogue,
    /// Every file that was read, the first one first.
    pub files: Vec<PathBuf>,
    /// Each place where a file means something else here than in the library that it was made for.
    pub warnings: Vec<Diagnostic>,
}

/// One tree that is ready to run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Resolved {
    /// It has passed [`bt_model::check`], lists every variable that it uses, and has no `Subtree`,
    /// `Match` or `Invalid` node.
    pub tree: Tree,
    /// What is doubtful in it, beyond [`Document::warnings`].
    pub warnings: Vec<Diagnostic>,
    pub(crate) indices: HashMap<String, usize>,
}

impl Resolved {
    /// Where in the tree's variables the one is that an expression or an effect names.
    ///
    /// # Panics
    ///
    /// If the name is not from this tree.
    #[must_use]
    pub fn index_of(&self, variable: &Word) -> usize {
        self.indices[&variable.text]
    }
}

/// Reads a tree file and those that it includes.
///
/// # Errors
///
/// Everything that is wrong with them.
pub fn read(path: impl AsRef<Path>) -> Result<Document, Errors> {
    read_text(path, "")
}

/// Reads `text` as if it were the file at `path`.
///
/// # Errors
///
/// Everything that is wrong with it.
pub fn read_text(path: impl AsRef<Path>, _text: &str) -> Result<Document, Errors> {
    Err(Errors::one(
        Span::whole_file(path),
        "no format has a reader yet",
    ))
}

impl Document {
    /// The tree with this name, or else the main tree, with its subtrees inlined.
    ///
    /// # Errors
    ///
    /// Everything that is wrong with it, by the catalogue too if there is one.
    pub fn resolve(
        &self,
        _tree: Option<&str>,
        _catalogue: Option<&Catalogue>,
    ) -> Result<Resolved, Errors> {
        Err(Errors::one(
            Span::whole_file(&self.files[0]),
            "no format has a reader yet",
        ))
    }
}
