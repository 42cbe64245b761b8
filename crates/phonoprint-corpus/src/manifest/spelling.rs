//! Names that differ only in letter case or Unicode form.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// A name without its letter case, Unicode form and last full stop. Names that fold alike look
/// alike to people.
pub fn folded(name: &str) -> String {
    let name = name.strip_suffix('.').unwrap_or(name);
    name.nfkc().collect::<String>().to_lowercase()
}

/// The first spelling of each name in one column.
#[derive(Default)]
pub(super) struct Spellings(FxHashMap<String, Spelling>);

pub(super) struct Spelling {
    pub name: String,
    pub line: usize,
}

impl Spellings {
    /// How `name`, which is on `line`, was first spelled.
    pub fn first(&mut self, name: &str, line: usize) -> &Spelling {
        self.0.entry(folded(name)).or_insert_with(|| Spelling {
            name: name.into(),
            line,
        })
    }
}
