//! What can go wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Format;

/// A fault and its place, shown as `file, line 7, lattice "name": cause; remedy`.
#[derive(Debug)]
pub struct Error(Box<Located>);

#[derive(Debug)]
struct Located {
    kind: ErrorKind,
    path: Option<PathBuf>,
    line: Option<usize>,
    lattice: Option<String>,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be opened or read.
    #[error("cannot read the file: {0}")]
    Io(std::io::Error),
    /// The compressed stream is cut short or corrupt.
    #[error("the gzip data is truncated or damaged ({0}); copy or decode the file again")]
    Gzip(std::io::Error),
    /// There is nothing but white space and comments.
    #[error("the file is empty; decode the utterance again or leave it out")]
    Empty,
    /// The content is in no lattice format.
    #[error(
        "expected an HTK SLF or Kaldi lattice but found {0:?}; remove the line or check the path"
    )]
    UnknownFormat(String),
    /// The content is in a format that is recognised but not read.
    #[error("this is {0}, which is not read; {remedy}", remedy = .0.remedy())]
    Unsupported(Format),
    /// A line or record breaks the format; the text gives the cause and the remedy.
    #[error("{0}")]
    Malformed(String),
    /// The header's `N=` or `L=` disagrees with the body.
    #[error(
        "the header says {field}={declared} but the lattice has {found}; \
         the file is truncated or {field}= is wrong, so write it again or correct the header"
    )]
    WrongCount {
        /// `N` for nodes or `L` for links.
        field: char,
        /// The number in the header.
        declared: usize,
        /// The number in the body.
        found: usize,
    },
    /// The links form a loop.
    #[error(
        "the network is cyclic (a loop passes through node {0}), so it has no posteriors or counts; \
         give a decoder's lattice, not a grammar"
    )]
    Cyclic(u32),
    /// A [`LatticeBuilder`](crate::LatticeBuilder) was given a node that it does not have.
    #[error("there is no node {node} among {nodes} nodes, counted from 0; add the node first")]
    NoSuchNode {
        /// The number given.
        node: usize,
        /// How many nodes there are.
        nodes: usize,
    },
    /// The end cannot be reached from the start.
    #[error("no path leads from the start to the end; decode the utterance again or leave it out")]
    NoPath,
    /// One of the [`limits`](crate::limits) is passed.
    #[error("more than {limit} {what}, which is the limit; check the file, or prune or split it")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much is allowed.
        limit: usize,
    },
    /// The scale factors make a score infinite or undefined.
    #[error("the scaled scores are not finite; check the acoustic scale and the other weights")]
    NotFinite,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The file, if the input came from one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line at fault, counted from 1, in a text format.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The name of the lattice at fault, where it has one.
    pub fn lattice(&self) -> Option<&str> {
        self.0.lattice.as_deref()
    }

    /// Names the file in the message, for bytes that the caller read itself.
    #[must_use]
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.0.path = Some(path.as_ref().to_owned());
        self
    }

    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        ErrorKind::Malformed(message.into()).into()
    }

    /// Sets the line unless a more exact one is known.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    pub(crate) fn in_lattice(mut self, name: Option<&str>) -> Self {
        self.0.lattice = name.map(|name| excerpt(name.as_bytes()));
        self
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Located {
            kind,
            path: None,
            line: None,
            lattice: None,
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = [
            self.0.path.as_ref().map(|path| path.display().to_string()),
            self.0.line.map(|line| format!("line {line}")),
            self.0
                .lattice
                .as_ref()
                .map(|name| format!("lattice {name:?}")),
        ];
        let place: Vec<String> = place.into_iter().flatten().collect();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(", "))?;
        }
        self.0.kind.fmt(f)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Refuses a `size` above `limit`.
#[inline]
pub(crate) fn check_limit(size: usize, limit: usize, what: &'static str) -> Result<()> {
    if size > limit {
        Err(ErrorKind::TooLarge { what, limit }.into())
    } else {
        Ok(())
    }
}

/// As much of the user's text as a message can quote.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).into_owned()
}
