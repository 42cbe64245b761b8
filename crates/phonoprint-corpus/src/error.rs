//! The crate's one error type.

use std::collections::BTreeSet;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

/// How many problems or names one message lists before it counts the rest.
const LISTED: usize = 20;
/// How many characters of a name are compared or shown.
const NAME_CHARS: usize = 100;

/// The remedy for a file that is too large.
pub(crate) const SPLIT: &str = "split the file";
/// The remedy for a line that no sound file would have.
pub(crate) const WRONG_FILE: &str = "check that this is the right file";

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What is wrong with a file, where, and what to do. Displays as `path:line: cause; remedy`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, Default, PartialEq, Eq, thiserror::Error)]
struct Details {
    path: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
    remedy: String,
    io_kind: Option<io::ErrorKind>,
    argument: Option<Argument>,
    others: Vec<Error>,
    unlisted: usize,
}

/// Which of the caller's arguments would cure an error. A program can turn it into a hint that
/// names its own flag or parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Argument {
    /// The folders of anonymised speech.
    Anonymised,
    /// Reference speakers who are like the case.
    References,
    /// The caller's statement that samples came as the background's did, or else references.
    SameConditions,
    /// The channel of a recording or transcript.
    Channel,
    /// The tier of a transcript.
    Tier,
    /// The speaker whose words or segments are wanted.
    SpeakerLabel,
    /// The segments of a recording, with the label of the speaker who is wanted.
    Turns,
    /// The channel of a comparison's known speech.
    KnownChannel,
    /// The speaker who is wanted from a comparison's known speech.
    KnownSpeakerLabel,
    /// The segments of a comparison's known recording, with the label of the speaker who is wanted.
    KnownTurns,
    /// The recording whose segments are wanted.
    Recording,
    /// The symbol table.
    Symbols,
    /// The format of a file.
    Format,
    /// The column of a score file that holds the scores.
    Column,
    /// The scale on which a score file gives likelihood ratios.
    Scale,
    /// The key, which says which trials are targets.
    Key,
    /// The system to use.
    System,
    /// Where the output goes.
    Out,
    /// The cache's folder.
    Cache,
    /// The fold to leave out of the background.
    ExcludeFold,
    /// The folder at which data paths start.
    Root,
    /// The scheduler that runs the jobs.
    Scheduler,
    /// An override of a config's key.
    Override,
    /// The stream that a file is for.
    Stream,
    /// The background's group that a speaker is compared with.
    Group,
    /// The exported list of the trials that another system must score.
    ExportedTrials,
    /// The token that allows a store's command to run.
    AllowedCommand,
}

impl Error {
    /// An error that has no place yet.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (cause, remedy) = (cause.into(), remedy.into());
        Self(Box::new(Details {
            cause,
            remedy,
            ..Details::default()
        }))
    }

    /// Places the error on a line, counted from 1, unless it already has one.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    /// Places the error, and those found with it, in a file, unless they already have one.
    /// An empty path places nothing.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        if !path.as_os_str().is_empty() {
            self.0.path.get_or_insert_with(|| path.to_owned());
            for other in &mut self.0.others {
                other.0.path.get_or_insert_with(|| path.to_owned());
            }
        }
        self
    }

    /// Records which of the caller's arguments would cure the error.
    #[must_use]
    pub fn cured_by(mut self, argument: Argument) -> Self {
        self.0.argument = Some(argument);
        self
    }

    /// Which of the caller's arguments would cure the error, if any would.
    pub fn argument(&self) -> Option<Argument> {
        self.0.argument
    }

    /// The file, if the input came from one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line, counted from 1, if the problem has one.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What the user can do.
    pub fn remedy(&self) -> &str {
        &self.0.remedy
    }

    /// The kind of the operating system's error, if that is the cause.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }

    pub(crate) fn from_io(error: &io::Error, action: &str, remedy: &str) -> Self {
        let inner = error.get_ref();
        if let Some(own) = inner.and_then(|inner| inner.downcast_ref::<Self>()) {
            return own.clone();
        }
        let mut own = Self::new(format!("cannot {action} the file: {error}"), remedy);
        own.0.io_kind = Some(error.kind());
        own
    }

    pub(crate) fn reading(error: io::Error) -> Self {
        let remedy = match error.kind() {
            io::ErrorKind::NotFound => "check the path",
            io::ErrorKind::PermissionDenied => "check its permissions",
            io::ErrorKind::IsADirectory => "name a file inside it",
            io::ErrorKind::OutOfMemory => "split it into smaller files",
            _ => "it may be cut short or damaged, so copy or make it again",
        };
        Self::from_io(&error, "read", remedy)
    }

    /// Something that must be unique and was first seen on the line `first`.
    pub(crate) fn repeated(kind: &str, name: &str, first: usize, remedy: &str) -> Self {
        let cause = format!("{kind} {} is also on line {first}", quote(name));
        Self::new(cause, remedy)
    }
}

/// Places the error of a result, as [`Error::at_line`] and [`Error::in_file`] do.
pub(crate) trait Place {
    fn at_line(self, line: usize) -> Self;
    fn in_file(self, path: &Path) -> Self;
}

impl<T> Place for Result<T> {
    fn at_line(self, line: usize) -> Self {
        self.map_err(|error| error.at_line(line))
    }

    fn in_file(self, path: &Path) -> Self {
        self.map_err(|error| error.in_file(path))
    }
}

/// Fails if there are more than `limit` of `what`.
pub(crate) fn check_limit<N>(count: N, limit: N, what: &str, remedy: &str) -> Result<()>
where
    N: PartialOrd + fmt::Display,
{
    if count > limit {
        let cause = format!("over the limit of {limit} {what}");
        return Err(Error::new(cause, remedy));
    }
    Ok(())
}

/// The error of a writer that is given what no reader would give back.
pub(crate) fn unwritable(cause: impl Into<String>, remedy: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, Error::new(cause, remedy))
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.path.as_ref().map(|path| match path.to_str() {
            Some("-") => "standard input".to_owned(),
            _ => path.display().to_string(),
        });
        match (file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        write!(f, "{}; {}", self.cause, self.remedy)?;
        for other in &self.others {
            write!(f, "\n{other}")?;
        }
        if self.unlisted > 0 {
            write!(f, "\nand {} more", self.unlisted)?;
        }
        Ok(())
    }
}

/// Gathers problems so that one pass reports many.
#[derive(Default)]
pub(crate) struct Problems(Option<Error>);

impl Problems {
    pub fn push(&mut self, problem: Error) {
        self.push_with(|| problem);
    }

    /// Words the problem only if it will be listed.
    pub fn push_with(&mut self, problem: impl FnOnce() -> Error) {
        match &mut self.0 {
            None => self.0 = Some(problem()),
            Some(first) if first.0.others.len() + 1 < LISTED => first.0.others.push(problem()),
            Some(first) => first.0.unlisted += 1,
        }
    }

    pub fn finish(self) -> Result<()> {
        self.0.map_or(Ok(()), Err)
    }
}

/// The candidate that `name` most resembles, ignoring case; `None` if there are no candidates.
///
/// Few edits and a shared start both count. A variant such as `svm@c=1` is as near as the name
/// before its `@`. Of candidates that are equally near, the first is given.
pub fn nearest_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let start = |text: &str| String::from_iter(text.chars().take(NAME_CHARS)).to_lowercase();
    let name = start(name);
    let likeness = |other: &str| {
        strsim::normalized_damerau_levenshtein(&name, other) + strsim::jaro_winkler(&name, other)
    };
    let (mut nearest, mut highest) = (None, f64::NEG_INFINITY);
    for candidate in candidates {
        let whole = start(candidate);
        let mut score = likeness(&whole);
        if let Some((base, _)) = whole.split_once('@') {
            score = score.max(likeness(base));
        }
        if score > highest {
            (nearest, highest) = (Some(candidate), score);
        }
    }
    nearest
}

/// A user's text for a message: in backticks, shortened, with control characters made visible.
pub(crate) fn quote(text: &str) -> String {
    let mut shown = String::from("`");
    for (count, c) in text.chars().enumerate() {
        if count == NAME_CHARS {
            shown.push('…');
            break;
        } else if c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown + "`"
}

/// Several names for a message.
pub(crate) fn quote_all(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(LISTED);
    let listed: Vec<_> = first.map(|name| quote(name.as_ref())).collect();
    match names.count() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

/// The remedy for a name that is not among `known`; `None` if nothing is known.
pub(crate) fn suggest(name: &str, known: &[&str]) -> Option<String> {
    let nearest = quote(nearest_name(name, known.iter().copied())?);
    Some(format!("the nearest is {nearest}, of {}", quote_all(known)))
}

/// An input that was left out.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Skipped {
    /// The utterance or side.
    pub input: String,
    /// Why it was left out.
    pub reason: String,
}

impl Skipped {
    /// The number of different inputs in a list. One may be there for each of its streams.
    pub fn count_inputs(all: &[Self]) -> usize {
        BTreeSet::from_iter(all.iter().map(|each| &each.input)).len()
    }
}
