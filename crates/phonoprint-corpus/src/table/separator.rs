//! What separates the cells of a row, and where a quoted cell ends.

use crate::number::parse_number;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Separator {
    Tab = b'\t',
    Semicolon = b';',
    Comma = b',',
    Bar = b'|',
    /// Any run of spaces and tabs.
    Spaces = b' ',
}

/// Whether a cell is in quotation marks.
pub(super) enum Quoted {
    No,
    /// With its marks, the cell takes `length` bytes of the line.
    Whole {
        text: String,
        length: usize,
    },
    /// As in `"so" he said`, where the marks are part of the text.
    Partly,
    /// The line ends inside the marks.
    Unclosed,
}

impl Separator {
    pub const ALL: [Self; 5] = [
        Self::Tab,
        Self::Semicolon,
        Self::Comma,
        Self::Bar,
        Self::Spaces,
    ];

    /// The first separator that most of the lines use, for a table with no header to tell it.
    pub(super) fn of_lines(lines: &[&str], comma_lists: bool) -> Self {
        let is_common = |separator: &Self| {
            let using = lines.iter().filter(|line| match separator {
                Self::Comma => commas_separate(line, comma_lists),
                _ => separator.occurs_in(line),
            });
            using.count() * 2 > lines.len()
        };
        // Scripts write `model side<TAB>score` and `speaker<TAB>side side`.
        let mixed = |line: &&str| {
            line.trim().split('\t').count() <= 2 && line.split_whitespace().count() > 2
        };
        let aligned = |line: &&str| line.trim().contains("\t\t");
        match Self::ALL.into_iter().find(is_common) {
            Some(Self::Tab) if lines.iter().all(mixed) || lines.iter().any(aligned) => Self::Spaces,
            found => found.unwrap_or(Self::Spaces),
        }
    }

    pub(super) fn occurs_in(self, line: &str) -> bool {
        self == Self::Spaces || line.as_bytes().contains(&(self as u8))
    }

    /// Where the first cell ends if it is not quoted.
    pub(super) fn find(self, text: &str) -> usize {
        let found = match self {
            Self::Spaces => memchr::memchr2(b' ', b'\t', text.as_bytes()),
            _ => memchr::memchr(self as u8, text.as_bytes()),
        };
        found.unwrap_or(text.len())
    }

    pub(super) fn skip_padding(self, text: &str) -> &str {
        let is_padding = |byte: &u8| *byte == b' ' || *byte == b'\t' && self == Self::Spaces;
        &text[text.bytes().take_while(is_padding).count()..]
    }

    /// Reads the first cell of `line` if it starts with a quotation mark.
    pub(super) fn unquote(self, line: &str) -> Quoted {
        let Some(mut rest) = line.strip_prefix('"') else {
            return Quoted::No;
        };
        let mut text = String::new();
        loop {
            let Some((part, after)) = rest.split_once('"') else {
                return Quoted::Unclosed;
            };
            text.push_str(part);
            // Two marks in a row stand for one. A single mark closes the cell.
            if let Some(further) = after.strip_prefix('"') {
                text.push('"');
                rest = further;
                continue;
            }
            let (trailing, others) = after.split_at(self.find(after));
            if !trailing.trim().is_empty() {
                return Quoted::Partly;
            }
            let length = line.len() - others.len();
            return Quoted::Whole { text, length };
        }
    }
}

/// Whether a line has a comma that is neither a decimal comma nor part of a list.
fn commas_separate(line: &str, comma_lists: bool) -> bool {
    let words: Vec<_> = line.split_whitespace().collect();
    match words[..] {
        [] => false,
        [word] => word.contains(','),
        [first, second, ..] if comma_lists => {
            first.contains(',')
                || first.starts_with('"') && line.contains("\",")
                || second.starts_with(',')
        }
        _ => words.iter().any(|word| {
            word.contains(',')
                && (word.ends_with(',') || parse_number(word.trim_matches('"')).is_none())
        }),
    }
}
