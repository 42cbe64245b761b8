//! Reading one stream's inputs into segments.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use htk_lattice::ReadOptions;
use phonoprint_audio::pcm16;
use phonoprint_tokenizers::Tokenizer;
use speech_features::SAMPLE_RATE;

use super::audio::{PIECE_SECONDS, clip};
use super::formats::{self, FileKind, OpenFile};
use super::recogniser::Recogniser;
use super::segment::{Body, Origin, Segment, have_several_keys};
use crate::cache::call::Call;
use crate::input::archive::{Archive, Shelf};
use crate::input::inputs::file_name;
use crate::input::select::select;
use crate::spec::token_source::TokenSource;
use crate::{ContentHashes, Digest, Error, ErrorKind, Input, Memo, Result, SourceSpec, StreamSpec};

/// A stream, with what it has opened during one call.
pub(crate) struct Stream<'a> {
    pub spec: &'a StreamSpec,
    pub call: Arc<Call>,
    tokenizer: OnceLock<Result<Box<dyn Tokenizer>>>,
    /// The files that several rows name, so that each is read once.
    archives: Memo<ArchiveName, Arc<Archive>>,
}

#[derive(PartialEq, Eq, Hash)]
struct ArchiveName {
    path: PathBuf,
    tier: Option<String>,
    /// The speaker whose tier was read, if the choice of tier needed one.
    tier_speaker: Option<String>,
}

impl<'a> Stream<'a> {
    pub fn new(spec: &'a StreamSpec, call: Arc<Call>) -> Self {
        Self {
            spec,
            call,
            tokenizer: OnceLock::new(),
            archives: Memo::default(),
        }
    }

    /// Its recogniser, if it has one. The first call finds the program and loads the models.
    pub fn recogniser(&self) -> Result<Option<Recogniser<'_>>> {
        let Some(settings) = self.spec.recogniser() else {
            return Ok(None);
        };
        let built = self
            .tokenizer
            .get_or_init(|| settings.build().map_err(Error::setup));
        Ok(Some(Recogniser {
            tokenizer: built.as_deref().map_err(Clone::clone)?,
            call: &self.call,
        }))
    }

    /// The digest of its encoder's model, if it has a choice of those. The first call loads the model.
    pub fn model_digest(&self) -> Result<Option<Digest>> {
        self.spec
            .kind()
            .map_or(Ok(None), |kind| (kind.prepare)(self.spec))
    }

    /// The digest of everything about the stream that decides what is made of a file.
    pub fn digest(&self) -> Result<Digest> {
        let mut digest = Digest::of(self.spec.cache_key());
        if let Some(recogniser) = self.recogniser()? {
            digest = digest.and(recogniser.tokenizer.fingerprint());
        }
        if let Some(model) = self.model_digest()? {
            digest = digest.and(model.as_bytes());
        }
        Ok(self.spec.attachments.values().fold(digest, Digest::and))
    }

    /// Decodes recordings ahead of reading them, since that is quicker in batches.
    pub fn prepare(&self, mut inputs: Vec<&Input>, skips_bad_files: bool) -> Result<()> {
        let Some(recogniser) = self.recogniser()? else {
            return Ok(());
        };
        if self.spec.is_of(TokenSource::Likelihoods)
            && let Some(input) =
                (inputs.iter()).find(|input| input.listing.is_none() && has_lattices(input))
        {
            let problem = "holds lattices, which lack most of the paths that the phone loop counts; \
                           give the recording itself";
            return Err(Error::bad_file(input.path(), problem));
        }
        inputs.retain(|input| !self.is_decoded_already(input));
        recogniser.decode_all(&self.spec.name, &inputs, Some(self), skips_bad_files)
    }

    /// Reads a recording without decoding it. Returns the hashes of its samples and of its seconds.
    pub fn check_recording(&self, input: &Input) -> Result<[ContentHashes; 2]> {
        let clip = clip(input)?;
        let mut samples = Digest::of("samples");
        let mut end = 0.0;
        for piece in clip.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)? {
            let piece = piece?;
            samples = samples.and(pcm16(&piece.samples));
            end = piece.offset + piece.duration();
        }
        let seconds = ContentHashes::of_recording(self.call.digest(input)?, &clip, end);
        Ok([ContentHashes::of_digest(samples), seconds])
    }

    /// The material of `input`.
    pub fn segments(&self, input: &Input) -> Result<Vec<Segment>> {
        let mut segments = match &self.spec.source {
            SourceSpec::Audio(_) if self.is_decoded_already(input) => {
                self.read_files(input, &SourceSpec::Lattices(ReadOptions::default()))?
            }
            SourceSpec::Audio(_) => self.read_recording(input)?,
            source => self.read_files(input, source)?,
        };
        let origin = |utterance: String| {
            Arc::new(Origin {
                path: input.path().into(),
                pairing: utterance.clone(),
                utterance,
            })
        };
        let of_input = origin(input.name());
        let goes_by_keys = have_several_keys(&segments);
        for segment in &mut segments {
            segment.origin = match &segment.key {
                Some(key) if goes_by_keys => origin(key.clone()),
                _ => of_input.clone(),
            };
        }
        Ok(segments)
    }

    /// The hashes of the seconds that `segments` were made of, if they are from a recording.
    pub fn seconds_taken(&self, input: &Input, segments: &[Segment]) -> Result<ContentHashes> {
        let (SourceSpec::Audio(_), Some(last), None) =
            (&self.spec.source, segments.last(), &input.simulated)
        else {
            return Ok(ContentHashes::default());
        };
        let input = &*self.speech_of(input)?;
        let end = match (&last.body, self.recogniser()?) {
            (Body::Speech { length, .. }, _) => last.offset + *length as f64 / SAMPLE_RATE as f64,
            (Body::Likelihoods { heard, frames }, _) => {
                // The last frame reaches past its start by the rest of its window.
                last.offset
                    + (frames + 2) as f64 * heard.get()?.likelihoods.phone_loop().frame_seconds()
            }
            (_, Some(recogniser)) if !self.is_decoded_already(input) => {
                let last_piece = recogniser.pieces(input)?.last().transpose()?;
                last_piece.map_or(0.0, |piece| piece.offset + piece.duration)
            }
            _ => 0.0,
        };
        let file = self.call.digest(input)?;
        Ok(ContentHashes::of_recording(file, &clip(input)?, end))
    }

    /// Frees the archives that none of the `later` inputs shares.
    pub fn keep_archives_for<'i>(&self, later: impl Iterator<Item = &'i Input>) {
        if !self.archives.is_empty() {
            let shared = later.filter(|input| input.is_shared());
            let needed: HashSet<_> = shared.map(|input| input.path().as_os_str()).collect();
            self.archives
                .retain(|name| needed.contains(name.path.as_os_str()));
        }
    }

    /// Whether an input of a stream of audio is a recording that no earlier row of its side has taken.
    pub fn is_heard(&self, input: &Input) -> bool {
        (input.is_first() || input.selection.spans.is_some()) && !self.is_decoded_already(input)
    }

    /// Lattices, such as `tokenize` writes, can stand in for their recording outside a manifest.
    pub fn is_decoded_already(&self, input: &Input) -> bool {
        self.spec.is_of(TokenSource::Lattices) && input.listing.is_none() && has_lattices(input)
    }

    fn read_recording(&self, input: &Input) -> Result<Vec<Segment>> {
        if input.selection.spans.is_none() {
            // A side's rows that all name one whole recording mean that recording once.
            if !input.is_first() {
                return Ok(Vec::new());
            }
            if input.is_shared() && input.selection.channel.is_none() {
                let problem = "is named by several sides; tell their speech apart with `channel`, \
                               or `start` and `end`, columns";
                return Err(Error::bad_file(input.path(), problem));
            }
        }
        let input = &*self.speech_of(input)?;
        let decoded = self
            .recogniser()?
            .map(|recogniser| recogniser.pieces(input));
        let kind = self
            .spec
            .kind()
            .expect("a stream of audio has a kind of evidence");
        (kind.hear)(input, decoded.transpose()?, self.spec)
    }

    /// The input's share of what its files hold.
    fn read_files(&self, input: &Input, source: &SourceSpec) -> Result<Vec<Segment>> {
        let is_transcript = matches!(source, SourceSpec::Transcripts(_));
        if let Some(tier) = &input.stated.tier
            && !is_transcript
            && input.stated.spans.is_none()
        {
            let problem = format!("has no tiers, so {tier:?} cannot be chosen; leave it out");
            return Err(Error::bad_file(input.path(), problem));
        }
        let read = |tier_speaker| select(&*self.archive(input, source, tier_speaker)?, input);
        let label = input.selection.speaker_label.as_deref();
        let needs_speaker = |error: &Error| {
            label.is_some() && error.kind == ErrorKind::BadFile && input.file.is_repeatable()
        };
        // All speakers share one reading of a file, unless each has a tier of their own.
        let segments = match read(label.filter(|_| !input.is_named_again())) {
            Err(error) if input.is_named_again() && needs_speaker(&error) => read(label)?,
            segments => segments?,
        };
        if is_table_of_vectors(&segments) && segments[0].key.is_none() {
            let rows = segments.len();
            let problem =
                format!("has {rows} rows where one vector is expected; flatten or average them");
            return Err(Error::bad_file(input.path(), problem));
        }
        Ok(segments)
    }

    fn archive(
        &self,
        input: &Input,
        source: &SourceSpec,
        tier_speaker: Option<&str>,
    ) -> Result<Arc<Archive>> {
        if !input.is_named_again() {
            return read_archive(input, source, tier_speaker);
        }
        let name = ArchiveName {
            path: input.path().into(),
            tier: input.selection.tier.clone(),
            tier_speaker: tier_speaker.map(String::from),
        };
        self.archives
            .get(name, || read_archive(input, source, tier_speaker))
    }
}

fn has_lattices(input: &Input) -> bool {
    let is_of_lattices = |file: OpenFile| matches!(file.kind(), FileKind::Lattices(_));
    input.file.is_repeatable() && OpenFile::new(&input.file).is_ok_and(is_of_lattices)
}

fn read_archive(
    input: &Input,
    source: &SourceSpec,
    tier_speaker: Option<&str>,
) -> Result<Arc<Archive>> {
    let mut source = Cow::Borrowed(source);
    if tier_speaker.is_some()
        && let SourceSpec::Transcripts(spec) = source.to_mut()
    {
        spec.options.tier_speaker = tier_speaker.map(String::from);
    }
    let mut all = Vec::new();
    let mut shelf = input.is_shared().then(Shelf::default);
    for file in input.files()? {
        let mut segments = Vec::new();
        formats::read(OpenFile::new(file)?, &source, Some(input), |mut segment| {
            if let Some(shelf) = &mut shelf {
                shelf.put_aside(&mut segment)?;
            }
            segments.push(segment);
            Ok(())
        })?;
        // One of the files that a `*` matches is known by its name.
        if input.matches.is_some() && !is_table_of_vectors(&segments) {
            let name = file_name(file.path());
            for segment in &mut segments {
                segment
                    .key
                    .get_or_insert_with(|| name.trim_end_matches(".gz").into());
            }
        }
        all.append(&mut segments);
    }
    Ok(Arc::new(Archive::new(all)))
}

fn is_table_of_vectors(segments: &[Segment]) -> bool {
    segments.len() > 1 && matches!(segments[0].body, Body::Vector(_))
}
