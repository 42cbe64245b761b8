//! WAV, FLAC, Ogg Vorbis and MP3, through Symphonia.
//!
//! Symphonia is made for playback, so it steps over damage. Here every packet must start where the
//! last one ended, and the last must end where the header says.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AAC, CODEC_ID_OPUS, CODEC_ID_PCM_F32LE, CODEC_ID_PCM_F64LE,
};
use symphonia::core::codecs::audio::{AudioCodecId, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::{Error as CodecError, SeekErrorKind};
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use crate::format::Format;
use crate::source::{Shape, Source};
use crate::{Problem, spare_decoder};

/// Frames decoded ahead of a seek's target, to fill MP3's bit reservoir and the overlapping
/// windows of MP3 and Vorbis. The samples then equal those of reading from the start.
const RUN_UP: u64 = 16_384;

/// How far, in frames, an Ogg encoder's page times may stray from the count of samples.
const OGG_JITTER: u64 = 1_024;

pub(crate) struct Container {
    reader: Box<dyn FormatReader>,
    /// `None` once the file has ended.
    decoder: Option<Box<dyn AudioDecoder>>,
    codec: AudioCodecId,
    format: Format,
    track: u32,
    shape: Shape,
    /// The time stamp of frame 0. It is not zero in an excerpt from an Ogg stream.
    origin: i64,
    pub declared_frames: Option<u64>,
    /// The frame after the last one read, or the target of the last seek.
    position: u64,
    after_seek: bool,
}

impl Container {
    pub(crate) fn open(file: Box<dyn MediaSource>, format: Format) -> Result<Self, Problem> {
        let reader = match open_reader(file, format) {
            // Symphonia reads to the end of an Ogg file in search of a coding that it knows.
            Err(problem) if format == Format::Ogg && problem.is_cut_short() => Err(unknown_codec()),
            opened => opened,
        }?;
        let track = reader.default_track(TrackType::Audio);
        let track = track.ok_or_else(unknown_codec)?;
        let decoder = open_decoder(track)?;
        let delay = track.delay.unwrap_or(0).into();
        let origin = match format {
            Format::Ogg => track.start_ts.get().saturating_add(delay).max(0),
            _ => 0,
        };
        Ok(Self {
            format,
            track: track.id,
            shape: stated_shape(&*decoder)?,
            origin,
            declared_frames: track.num_frames,
            position: 0,
            after_seek: false,
            codec: decoder.codec_params().codec,
            decoder: Some(decoder),
            reader,
        })
    }

    pub(crate) fn is_aac(&self) -> bool {
        self.codec == CODEC_ID_AAC
    }

    /// Whether the samples are stored as floating-point numbers, which may have any scale.
    pub(crate) fn holds_floats(&self) -> bool {
        [CODEC_ID_PCM_F32LE, CODEC_ID_PCM_F64LE].contains(&self.codec)
    }

    fn jitter(&self) -> u64 {
        match self.format {
            Format::Ogg => OGG_JITTER,
            _ => 0,
        }
    }

    /// Judges the end of the file. It is `abrupt` if the format expected more.
    fn finish(&mut self, abrupt: bool) -> Result<Option<u64>, Problem> {
        let is_short = self.position + self.jitter() < self.declared_frames.unwrap_or(0);
        let may_stop_anywhere = self.format == Format::Flac;
        if is_short || (abrupt && !may_stop_anywhere) {
            let at = self.shape.seconds(self.position);
            return Err(Problem::Truncated { at });
        }
        if let Some(decoder) = self.decoder.take() {
            spare_decoder::keep(decoder);
        }
        Ok(None)
    }
}

impl Source for Container {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn skip_towards(&mut self, frame: u64) -> Result<(), Problem> {
        let last = self.declared_frames.unwrap_or(u64::MAX);
        let target = frame.min(last).saturating_sub(RUN_UP);
        if target <= self.position + RUN_UP {
            return Ok(());
        }
        let ts = Timestamp::new(self.origin.saturating_add_unsigned(target));
        let to = SeekTo::Timestamp {
            ts,
            track_id: self.track,
        };
        match guarded(|| self.reader.seek(SeekMode::Accurate, to)) {
            Ok(_) => {}
            Err(error) if !is_past_end(&error) => return Err(error.into()),
            Err(_) if self.declared_frames.is_none() => self.decoder = None,
            Err(_) => return Err(damaged("it is shorter than its header says")),
        }
        if let Some(decoder) = &mut self.decoder {
            decoder.reset();
        }
        self.position = target;
        self.after_seek = true;
        Ok(())
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem> {
        while let Some(decoder) = &mut self.decoder {
            let packet = match guarded(|| self.reader.next_packet()) {
                Ok(Some(packet)) if packet.track_id != self.track => continue,
                Ok(Some(packet)) if packet.data.is_empty() && self.format != Format::Ogg => {
                    return self.finish(true);
                }
                Ok(Some(packet)) => packet,
                Ok(None) => return self.finish(false),
                Err(error) if is_past_end(&error) => return self.finish(true),
                Err(error) => return Err(error.into()),
            };
            decode(&mut **decoder, &packet, self.shape, samples)?;
            let stamp = packet.pts.saturating_add(packet.trim_start).get();
            let stamp = stamp.saturating_sub(self.origin).max(0).unsigned_abs();
            if samples.is_empty() {
                // Joined MP3 files keep the first one's length, and the rest would be trimmed away.
                if stamp.saturating_sub(RUN_UP) > self.declared_frames.unwrap_or(u64::MAX) {
                    let what = "audio that is longer than its header says";
                    return Err(Problem::unsupported(what));
                }
                continue;
            }
            if std::mem::take(&mut self.after_seek) && stamp <= self.position + RUN_UP {
                self.position = stamp;
            }
            if stamp.abs_diff(self.position) > self.jitter() {
                let time = self.shape.seconds(self.position);
                return Err(damaged(&format!("audio is lost near {time:.2} s")));
            }
            let first = self.position;
            self.position += (samples.len() / self.shape.channels) as u64;
            return Ok(Some(first));
        }
        Ok(None)
    }
}

pub(crate) fn open_reader(
    file: Box<dyn MediaSource>,
    format: Format,
) -> Result<Box<dyn FormatReader>, Problem> {
    // Given bare frames in a seekable file, Symphonia guesses a length and drops what lies beyond.
    let file: Box<dyn MediaSource> = match format {
        Format::Mp3 | Format::Adts => Box::new(ReadOnlySource::new(file)),
        _ => file,
    };
    let stream = MediaSourceStream::new(file, Default::default());
    let probe = symphonia::default::get_probe();
    Ok(guarded(|| {
        probe.probe(&Hint::new(), stream, Default::default(), Default::default())
    })?)
}

pub(crate) fn open_decoder(track: &Track) -> Result<Box<dyn AudioDecoder>, Problem> {
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
    let codec = codec.ok_or_else(unknown_codec)?;
    if codec.codec == CODEC_ID_OPUS {
        return Err(Problem::unsupported("Opus in this container"));
    }
    if let Some(decoder) = spare_decoder::take(codec) {
        return Ok(decoder);
    }
    let codecs = symphonia::default::get_codecs();
    Ok(guarded(|| {
        codecs.make_audio_decoder(codec, &AudioDecoderOptions::default())
    })?)
}

pub(crate) fn stated_shape(decoder: &dyn AudioDecoder) -> Result<Shape, Problem> {
    let codec = decoder.codec_params();
    let channels = codec.channels.as_ref().map_or(0, |all| all.count());
    Shape::checked(codec.sample_rate.unwrap_or(0), channels)
}

/// Replaces `samples` with those of a packet, which must have the shape of the recording.
pub(crate) fn decode(
    decoder: &mut dyn AudioDecoder,
    packet: &Packet,
    shape: Shape,
    samples: &mut Vec<f32>,
) -> Result<(), Problem> {
    let keeps_shape = guarded(|| {
        let audio = decoder.decode(packet)?;
        samples.resize(audio.samples_interleaved(), 0.0);
        audio.copy_to_slice_interleaved(&mut *samples);
        Ok(audio.spec().rate() == shape.rate && audio.spec().channels().count() == shape.channels)
    })?;
    if !keeps_shape && !samples.is_empty() {
        return Err(Problem::unsupported("a change of rate or channels midway"));
    }
    Ok(())
}

fn unknown_codec() -> Problem {
    Problem::unsupported("the codec in this file")
}

fn damaged(fault: &str) -> Problem {
    Problem::Damaged(fault.to_owned())
}

/// Runs a step of Symphonia, which can panic on a malformed file.
pub(crate) fn guarded<T>(step: impl FnOnce() -> Result<T, CodecError>) -> Result<T, CodecError> {
    catch_unwind(AssertUnwindSafe(step))
        .unwrap_or(Err(CodecError::DecodeError("the decoder failed")))
}

pub(crate) fn is_past_end(error: &CodecError) -> bool {
    match error {
        CodecError::IoError(error) => error.kind() == ErrorKind::UnexpectedEof,
        error => matches!(error, CodecError::SeekError(SeekErrorKind::OutOfRange)),
    }
}

impl From<CodecError> for Problem {
    fn from(error: CodecError) -> Self {
        match error {
            _ if is_past_end(&error) => Self::cut_short(),
            // Symphonia reports a packet that runs out of bits as a failure to read.
            CodecError::IoError(error) if error.kind() == ErrorKind::Other => {
                Self::Damaged(error.to_string())
            }
            CodecError::IoError(error) => Self::Io(error),
            CodecError::Unsupported(what) => Self::Unsupported(format!("its coding ({what})")),
            CodecError::ResetRequired => Self::unsupported("a chain of Ogg streams"),
            other => Self::Damaged(other.to_string()),
        }
    }
}

/// The name of the coding of a file's audio, if Symphonia knows it.
pub(crate) fn codec_name(file: Box<dyn MediaSource>, format: Format) -> Option<&'static str> {
    let reader = open_reader(file, format).ok()?;
    let codec = reader
        .default_track(TrackType::Audio)?
        .codec_params
        .as_ref()?
        .audio()?
        .codec;
    match symphonia::default::get_codecs().get_audio_decoder(codec) {
        Some(decoder) => Some(decoder.codec.info.short_name),
        None => (codec == CODEC_ID_OPUS).then_some("opus"),
    }
}
