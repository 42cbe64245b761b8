//! The separator of a table that has no header to tell it.

use super::{Separator, parse_number};

/// The first separator that most of the lines use.
pub(super) fn choose(lines: &[&str], comma_lists: bool) -> Separator {
    let most = |test: &dyn Fn(&str) -> bool| {
        lines.iter().filter(|line| test(line)).count() * 2 > lines.len()
    };
    if most(&|line| line.contains('\t')) {
        // Scripts write `model side<TAB>score` and `speaker<TAB>side side`.
        let mixed = |line: &&str| {
            line.trim().split('\t').count() <= 2 && line.split_whitespace().count() > 2
        };
        let aligned = |line: &&str| line.trim().contains("\t\t");
        if lines.iter().all(mixed) || lines.iter().any(aligned) {
            Separator::Spaces
        } else {
            Separator::Byte(b'\t')
        }
    } else if most(&|line| line.contains(';')) {
        Separator::Byte(b';')
    } else if most(&|line| commas_separate(line, comma_lists)) {
        Separator::Byte(b',')
    } else if most(&|line| line.contains('|')) {
        Separator::Byte(b'|')
    } else {
        Separator::Spaces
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
