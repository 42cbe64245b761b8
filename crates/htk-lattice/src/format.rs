//! The kinds of lattice file.

use std::fmt;

/// A kind of lattice file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// HTK's Standard Lattice Format.
    Slf,
    /// A Kaldi archive of compact or plain lattices, as text.
    KaldiText,
    /// The same in binary, such as `lat.1.gz`.
    KaldiBinary,
    /// The native lattice format of Sphinx 3 and PocketSphinx. Recognised, not read.
    SphinxNative,
    /// An HTK confusion network (`.scf`). Recognised, not read.
    ConfusionNetwork,
    /// A binary OpenFst graph. Recognised, not read.
    OpenFst,
    /// SLF saved as UTF-16. Recognised, not read.
    Utf16Slf,
}

impl Format {
    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Self::SphinxNative => "decode again with -outlatfmt htk",
            Self::ConfusionNetwork => "give the SLF lattice that it was made from",
            Self::OpenFst => "give the decoder's Kaldi lattice archive or SLF file",
            Self::Utf16Slf => "save it as UTF-8",
            Self::Slf | Self::KaldiText | Self::KaldiBinary => "check the file",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Slf => "an HTK SLF lattice",
            Self::KaldiText => "a Kaldi text lattice archive",
            Self::KaldiBinary => "a Kaldi binary lattice archive",
            Self::SphinxNative => "a Sphinx native lattice",
            Self::ConfusionNetwork => "an HTK confusion network",
            Self::OpenFst => "an OpenFst binary graph",
            Self::Utf16Slf => "an SLF lattice in UTF-16",
        })
    }
}
