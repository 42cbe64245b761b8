//! The one place where a file meets its reader. Each kind of file has a module here.

mod lattices;
mod open_file;
mod posteriors;
mod transcripts;
mod vectors;

use crate::reading::segment::Segment;
use crate::{Error, Input, Result, SourceSpec};

pub(crate) use self::open_file::{FileKind, OpenFile};
pub(crate) use self::transcripts::is_keyed;

/// Hands each segment of a file to `add`. Lattices come one at a time, however large their file.
///
/// `input` is the utterance that the file is read for, if there is one.
pub(crate) fn read(
    file: OpenFile,
    source: &SourceSpec,
    input: Option<&Input>,
    mut add: impl FnMut(Segment) -> Result<()>,
) -> Result<()> {
    if file.is_recording() {
        let problem = "is a recording, but a recogniser's output is expected here; tokenize it \
                       first, or use a stream with `audio = …`";
        return Err(Error::bad_file(file.path(), problem));
    }
    let segments = match source {
        SourceSpec::Lattices(options) => return lattices::read(file, options, add),
        SourceSpec::Transcripts(spec) => transcripts::read(file, spec, input)?,
        SourceSpec::Posteriors(model) => posteriors::read(file, model)?,
        SourceSpec::Vectors => vectors::read(file)?,
        SourceSpec::Audio(_) | SourceSpec::Scores { .. } => {
            return Err(Error::bad_file(
                file.path(),
                "is not read as tokens or vectors",
            ));
        }
    };
    segments.into_iter().try_for_each(&mut add)
}
