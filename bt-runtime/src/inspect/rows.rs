//! A tree's own nodes, packed in two literals: rustc reads those far quicker than a thousand structs.

use super::Kind;

const BYTES_IN_ROW: usize = 11 * size_of::<u32>();

#[doc(hidden)]
#[derive(Debug)]
pub struct Rows {
    /// The kinds that the tree uses.
    pub kinds: &'static [Kind],
    /// For each node, little-endian `u32`s: twice its position in `kinds`, plus one if it is named;
    /// then the other fields of [`Row`]; then the start and end in `text` of its label, its source
    /// and its file. An empty file is the tree's.
    pub table: &'static [u8],
    pub text: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub(crate) kind: Kind,
    pub(crate) named: bool,
    /// The root is its own parent.
    pub(crate) parent: u32,
    /// The row after its last descendant.
    pub(crate) end: u32,
    pub(crate) depth: u32,
    pub(crate) line: u32,
}

impl Rows {
    #[inline]
    const fn word(&self, row: u32, position: usize) -> u32 {
        let row = &self.table.as_chunks::<BYTES_IN_ROW>().0[row as usize];
        u32::from_le_bytes(row.as_chunks().0[position])
    }

    #[inline]
    pub(crate) const fn get(&self, row: u32) -> Row {
        Row {
            kind: self.kinds[self.word(row, 0) as usize / 2],
            named: self.word(row, 0) % 2 == 1,
            parent: self.word(row, 1),
            end: self.word(row, 2),
            depth: self.word(row, 3),
            line: self.word(row, 4),
        }
    }

    /// The label, the source and the file. Slicing cannot panic, so texts that go unread cost nothing.
    #[inline]
    pub(crate) fn texts(&self, row: u32) -> [&'static str; 3] {
        let text = |position| {
            let range = self.word(row, position) as usize..self.word(row, position + 1) as usize;
            self.text.get(range).unwrap_or_default()
        };
        [text(5), text(7), text(9)]
    }
}
