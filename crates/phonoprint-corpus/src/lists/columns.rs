//! Which column of a list holds what, going by its header.

use std::borrow::Cow;

use super::scale::RatioScale;
use crate::error::{quote, quote_all, suggest};
use crate::table::{Cells, Table, column_name, find_column};
use crate::{Argument, Error, Result};

// Header names as `column_name` reduces them, the most specific first.
pub(super) const MODELS: &[&str] = &[
    "model",
    "modelid",
    "enrol",
    "enroll",
    "enrolid",
    "enrollid",
    "enrolment",
    "enrollment",
    "enrolmentid",
    "enrollmentid",
    "reffile",
    "ref",
    "reference",
    "speaker",
    "speakerid",
    "spk",
    "spkid",
];
pub(super) const SIDES: &[&str] = &[
    "segment",
    "segmentid",
    "test",
    "testid",
    "testfile",
    "testside",
    "side",
    "sideid",
    "comfile",
    "probe",
    "utt",
    "uttid",
    "utterance",
    "file",
    "filename",
    "sides",
    "segments",
];
const LABELS: &[&str] = &[
    "label",
    "targettype",
    "key",
    "lab",
    "target",
    "istarget",
    "truth",
    "class",
];
const SCORES: &[&str] = &["score", "llr", "sc", "scores", "similarity"];

/// What is to be read from a table of trials.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub score: bool,
    /// The score column's name, or its number from 1.
    pub score_column: Option<&'a str>,
    /// Whether the table is of no use without labels.
    pub label: bool,
}

impl<'a> Wanted<'a> {
    pub fn trials(label: bool) -> Self {
        Self {
            score: false,
            score_column: None,
            label,
        }
    }

    pub fn scores(score_column: Option<&'a str>, label: bool) -> Self {
        Self {
            score: true,
            score_column,
            label,
        }
    }
}

/// The columns that name a side: NIST gives a recording and a channel.
#[derive(Clone, Copy)]
pub(super) struct SideColumns {
    pub name: usize,
    pub channel: Option<usize>,
}

/// The columns that name a trial.
#[derive(Clone, Copy)]
pub(super) struct IdColumns {
    pub model: usize,
    pub side: SideColumns,
}

impl IdColumns {
    pub fn new(model: usize, name: usize, channel: Option<usize>) -> Self {
        let side = SideColumns { name, channel };
        Self { model, side }
    }

    pub fn from_header(table: &Table<'_>) -> Option<Self> {
        let (model, side) = (table.column(MODELS)?, SideColumns::from_header(table)?);
        Some(Self { model, side })
    }
}

impl SideColumns {
    pub fn from_header(table: &Table<'_>) -> Option<Self> {
        let name = table.column(SIDES)?;
        // NIST calls the channel `side`, and our own `side` needs no channel.
        let is_whole_side = table.column(&["side"]) == Some(name);
        let channel = table.column(&["channel", "side"]);
        let channel = if is_whole_side { None } else { channel };
        Some(Self { name, channel })
    }

    /// The side's name: the recording's for the first channel, else `recording:B`.
    pub fn read(self, row: &Cells) -> Result<Cow<'_, str>> {
        let name = row.required(self.name, "side")?;
        Ok(match self.channel.map(|column| row.get(column)) {
            None | Some("" | "a" | "A" | "1") => Cow::Borrowed(name),
            Some("b" | "2") => Cow::Owned(format!("{name}:B")),
            Some(channel) => Cow::Owned(format!("{name}:{channel}")),
        })
    }
}

pub(super) struct Layout {
    pub width: usize,
    pub ids: Option<IdColumns>,
    pub score: Option<usize>,
    pub label: Option<usize>,
}

pub(super) fn is_header(names: &[String]) -> bool {
    let has_model = find_column(names, MODELS).is_some();
    let has_side = find_column(names, SIDES).is_some();
    let has_label = !role_columns(names, LABELS, "label").is_empty();
    // Such a heading may hold digits, like an id, so it counts only beside a heading of labels.
    let is_of_ratios = |name: &String| RatioScale::of_heading(name).is_some();
    let has_ratios =
        names.iter().any(is_of_ratios) && names.iter().any(|name| name.ends_with("label"));
    let has_score = has_ratios || !role_columns(names, SCORES, "score").is_empty();
    let roles = [has_model, has_side, has_label, has_score];
    // A row such as `spk test 0.5 target` is data, whatever its ids are called.
    let is_data = |name: &String| {
        name == "nontarget" || !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
    };
    let labelled_row = names.len() == 3 && names[2] == "target" && !(has_model && has_side);
    roles.iter().filter(|found| **found).count() >= 2 && !names.iter().any(is_data) && !labelled_row
}

/// Every column with one of `names` or, like `asv_score`, with a name that ends in `word`.
fn role_columns(header: &[String], names: &[&str], word: &str) -> Vec<usize> {
    let has_role = |name: &str| names.contains(&name) || name.ends_with(word);
    (0..header.len())
        .filter(|&at| has_role(&header[at]))
        .collect()
}

impl Layout {
    /// The layout that the header gives in full, if it does.
    pub fn from_header(table: &Table<'_>, wanted: Wanted<'_>) -> Result<Option<Self>> {
        let Some(header) = &table.header else {
            return Ok(None);
        };
        let ids = IdColumns::from_header(table);
        let label = table
            .column(LABELS)
            .or_else(|| role_columns(header, &[], "label").first().copied());
        let score = match (wanted.score, wanted.score_column) {
            (false, _) => None,
            (true, Some(choice)) => Some(chosen_column(table, header.len(), choice)?),
            (true, None) => only_score(table, &role_columns(header, SCORES, "score"))?,
        };
        let named = usize::from(score.is_some()) + usize::from(label.is_some());
        let complete = score.is_some() == wanted.score && (label.is_some() || !wanted.label);
        let width = header.len();
        let has_no_room_for_ids = wanted.score && width < named + 2;
        if !complete || ids.is_none() && !has_no_room_for_ids {
            return Ok(None);
        }
        Ok(Some(Self {
            width,
            ids,
            score,
            label,
        }))
    }
}

/// The column that the caller names or numbers.
pub(super) fn chosen_column(table: &Table<'_>, width: usize, choice: &str) -> Result<usize> {
    if let Some(column) = table.column(&[&column_name(choice)]) {
        return Ok(column);
    }
    if let Ok(number) = choice.parse()
        && (1..=width).contains(&number)
    {
        return Ok(number - 1);
    }
    let remedy = suggest(choice, &Vec::from_iter(table.header_row.iter())).unwrap_or(format!(
        "it has no header, so give a number from 1 to {width}"
    ));
    let cause = format!("the file has no column {}", quote(choice));
    Err(Error::new(cause, remedy).cured_by(Argument::Column))
}

/// The score column if there is at most one candidate.
pub(super) fn only_score(table: &Table<'_>, candidates: &[usize]) -> Result<Option<usize>> {
    if candidates.len() > 1 {
        let name = |&column: &usize| match table.header_row.get(column) {
            "" => (column + 1).to_string(),
            name => name.to_owned(),
        };
        let names = quote_all(candidates.iter().map(name));
        let cause = format!("several columns could be the score: {names}");
        let remedy = "choose the score column by its name or number";
        return Err(Error::new(cause, remedy).cured_by(Argument::Column));
    }
    Ok(candidates.first().copied())
}

/// Whether a label means "same speaker".
pub(super) fn parse_label(cell: &str) -> Option<bool> {
    const TARGETS: [&str; 8] = [
        "target", "tgt", "tar", "true", "yes", "same", "genuine", "client",
    ];
    const NONTARGETS: [&str; 4] = ["nontarget", "non-target", "non_target", "non target"];
    const IMPOSTORS: [&str; 4] = ["non", "imp", "impostor", "imposter"];
    const DENIALS: [&str; 4] = ["false", "no", "different", "diff"];
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    match cell {
        "1" | "+1" | "1.0" | "1,0" | "1.00" | "1.000000" | "1.000000000000000000e+00" => Some(true),
        "0" | "0.0" | "0,0" | "0.00" | "0.000000" | "0.000000000000000000e+00" => Some(false),
        "-1" | "-1.0" | "-1,0" => Some(false),
        _ if among(&NONTARGETS) => Some(false),
        _ if among(&TARGETS) => Some(true),
        _ => (among(&IMPOSTORS) || among(&DENIALS)).then_some(false),
    }
}
