//! One side's views of one stream: read from the cache, or made from its files.

use phonoprint_cache::{Digest, Kind};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::segment::{Segment, portions};
use crate::view::Need;
use crate::{Error, Features, Input, Marks, Result, Skipped, Stream, Workspace, forms};

/// Part of every cache key. Raise it whenever extraction gives other results for the same input.
const REVISION: u32 = 1;

/// What reading a side's files showed, apart from the features.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub marks: Marks,
    /// The utterances that the stream lacks, each with the reason.
    pub missing: Vec<(String, String)>,
    /// The distinct acoustic scales of its lattices.
    pub scales: Vec<f64>,
}

/// One view: of the whole side, then of any two halves and four quarters.
pub(crate) type Portions = Vec<Option<Features>>;

#[derive(Default)]
pub(crate) struct Record {
    pub reading: Reading,
    /// One for each need.
    pub views: Vec<Portions>,
    pub bad_files: Vec<Skipped>,
}

/// The work of extracting one stream.
pub(crate) struct StreamJob<'a> {
    pub stream: &'a Stream,
    pub needs: Vec<&'a Need>,
    pub workspace: &'a Workspace,
    pub skips_bad_files: bool,
}

impl StreamJob<'_> {
    pub fn record(&self, inputs: &[Input]) -> Result<Record> {
        let keys = self.keys(inputs)?;
        let cached = |index: usize| {
            let bytes = self
                .workspace
                .cache
                .as_ref()?
                .get(Kind::Extracted, keys.as_ref()?[index])?;
            let (reading, portions): (Reading, Vec<Option<ByteBuf>>) =
                rmp_serde::from_slice(&bytes).ok()?;
            let decode = |bytes: Option<ByteBuf>| {
                bytes.map_or(Some(None), |bytes| Features::decode(&bytes).map(Some))
            };
            Some((
                reading,
                portions
                    .into_iter()
                    .map(decode)
                    .collect::<Option<Portions>>()?,
            ))
        };
        let known: Vec<Option<(Reading, Portions)>> = (0..self.needs.len()).map(cached).collect();
        let mut record = Record::default();
        let mut segments = Vec::new();
        match known.first() {
            Some(Some((reading, _))) if known.iter().all(Option::is_some) => {
                record.reading = reading.clone()
            }
            _ => segments = self.read(inputs, &mut record)?,
        }
        for (index, (need, known)) in self.needs.iter().zip(known).enumerate() {
            if let Some((_, portions)) = known {
                record.views.push(portions);
                continue;
            }
            let portions = self.make(need, &segments)?;
            // A file may be unreadable only for now.
            if let (Some(cache), Some(keys), true) =
                (&self.workspace.cache, &keys, record.bad_files.is_empty())
            {
                let encoded: Vec<_> = portions
                    .iter()
                    .map(|part| Some(ByteBuf::from(part.as_ref()?.encode())))
                    .collect();
                let bytes = rmp_serde::to_vec(&(&record.reading, encoded)).map_err(Error::setup)?;
                cache
                    .put(Kind::Extracted, keys[index], &bytes)
                    .map_err(Error::setup)?;
            }
            record.views.push(portions);
        }
        Ok(record)
    }

    /// A cache key for each need, unless there is no cache or a file cannot be read twice.
    fn keys(&self, inputs: &[Input]) -> Result<Option<Vec<Digest>>> {
        if self.workspace.cache.is_none() {
            return Ok(None);
        }
        let release = format!("{} {REVISION}", env!("CARGO_PKG_VERSION"));
        let mut digest = Digest::of(release).and(self.stream.fingerprint()?.as_bytes());
        for input in inputs {
            if input.path.as_os_str() == "-"
                || input.path.metadata().is_ok_and(|file| !file.is_file())
            {
                return Ok(None);
            }
            digest = match self.workspace.digest(input) {
                Ok(content) => digest.and(content.as_bytes()),
                Err(Error::Missing(_)) => digest.and("missing"),
                Err(_) => return Ok(None),
            };
            digest = digest.and(rmp_serde::to_vec(input).map_err(Error::setup)?);
        }
        let key = |need: &&Need| {
            Ok(digest.and(rmp_serde::to_vec(&(
                &need.view.form,
                need.order,
                need.portions,
            ))?))
        };
        self.needs
            .iter()
            .map(key)
            .collect::<std::result::Result<_, rmp_serde::encode::Error>>()
            .map(Some)
            .map_err(Error::setup)
    }

    fn read(&self, inputs: &[Input], record: &mut Record) -> Result<Vec<Segment>> {
        let (mut segments, mut marks) = (Vec::new(), Vec::new());
        for (position, input) in inputs.iter().enumerate() {
            match self.stream.segments(input, position, self.workspace) {
                Ok(own) => {
                    marks.extend(
                        own.last()
                            .map(|last| {
                                self.stream.source.marks(input, last.offset, self.workspace)
                            })
                            .transpose()?,
                    );
                    segments.extend(own);
                }
                Err(Error::Missing(reason)) => record.reading.missing.push((input.name(), reason)),
                Err(Error::BadFile(reason)) if self.skips_bad_files => {
                    record.bad_files.push(Skipped {
                        input: input.name(),
                        reason,
                    });
                }
                Err(error) => return Err(error),
            }
        }
        record.reading.marks = Marks::union(marks.iter().chain([&Marks::of(&segments)]));
        record.reading.scales = self.stream.tokens.scales(&segments);
        Ok(segments)
    }

    fn make(&self, need: &Need, segments: &[Segment]) -> Result<Portions> {
        let make = |segments: &[Segment]| -> Result<_> {
            let features = forms::make(self.stream, need, segments)?;
            Ok(features.filter(|features| features.speech() > 0.0))
        };
        let mut made = vec![make(segments)?];
        if need.portions {
            for parts in [2, 4] {
                let runs = portions(segments, parts);
                // A short run may be unusable, as when it has no vowel, where the whole side is not.
                made.extend((0..parts).map(|part| make(runs.get(part)?).ok().flatten()));
            }
        }
        Ok(made)
    }
}
