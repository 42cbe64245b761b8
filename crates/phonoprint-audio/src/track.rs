//! The one audio track of MP4, Matroska, AIFF, CAF or bare AAC, read from start to end by Symphonia.
//!
//! Whatever Symphonia would get only nearly right is reported as unsupported, and goes to ffmpeg.

use std::ops::Range;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AAC, CODEC_ID_ALAC, CODEC_ID_MP3, CODEC_ID_VORBIS,
};
use symphonia::core::formats::FormatReader;
use symphonia::core::io::MediaSource;

use crate::container::{guarded, is_past_end, open_decoder, open_reader};
use crate::format::Format;
use crate::mp4::{self, Edit};
use crate::source::{Source, check_shape};
use crate::{Problem, aac};

/// How far, in seconds, a container's times may stray from the count of samples.
const JITTER: f64 = 0.05;

/// Matroska's duration includes the last packet's, which some writers round up generously.
const END_JITTER: f64 = 0.25;

/// The frames in a packet of ALAC.
const ALAC_PACKET: u64 = 4_096;

pub(crate) struct Track {
    format: Format,
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    rate: u32,
    channels: usize,
    /// The seconds in one unit of the packets' times.
    tick: f64,
    first_time: Option<f64>,
    /// The frames that are played: those between the encoder's delay and its padding.
    played: Range<u64>,
    /// A file with fewer frames is truncated.
    least_frames: u64,
    decoded_frames: u64,
    is_aac: bool,
    packets: u64,
    replicated_packets: u64,
}

impl Track {
    pub(crate) fn open(mut file: Box<dyn MediaSource>, format: Format) -> Result<Self, Problem> {
        let edit = match format {
            Format::Mp4 => mp4::read_edit(&mut file)?,
            _ => Edit::default(),
        };
        let reader = open_reader(file, format)?;
        let [track] = reader.tracks() else {
            return Err(unsupported("video, or a file with several tracks,"));
        };
        let decoder = open_decoder(track)?;
        let codec = decoder.codec_params();
        let rate = codec.sample_rate.unwrap_or(0);
        let channels = codec.channels.as_ref().map_or(0, |all| all.count());
        check_shape(rate, channels)?;
        // Symphonia does not pass on the delay and padding that Matroska states for these.
        let is_lossy = [CODEC_ID_AAC, CODEC_ID_MP3, CODEC_ID_VORBIS].contains(&codec.codec);
        if is_lossy && format == Format::Matroska {
            return Err(unsupported("lossy audio in Matroska or WebM"));
        }

        let frames = |seconds: f64| (seconds * f64::from(rate)).round() as u64;
        let delay = u64::from(track.delay.unwrap_or(0));
        let start = frames(edit.skip).saturating_add(edit.priming + delay);
        let length = match format {
            Format::Caf => track.num_frames,
            _ => edit.length.map(frames),
        };
        let whole = reader.media_info();
        let least_frames = match (format, whole.time_base, whole.duration) {
            (Format::Matroska, Some(base), Some(duration)) => {
                frames(base.calc_duration_saturating(duration).as_secs_f64() - END_JITTER)
            }
            // ffmpeg counts the last packet of ALAC as a full one.
            (Format::Caf, ..) if codec.codec == CODEC_ID_ALAC => {
                track.num_frames.unwrap_or(0).saturating_sub(ALAC_PACKET)
            }
            (Format::Aiff | Format::Caf, ..) => track.num_frames.unwrap_or(0),
            _ => 0,
        };
        Ok(Self {
            format,
            rate,
            channels,
            tick: track.time_base.map_or(1.0 / f64::from(rate), |base| {
                f64::from(base.numer.get()) / f64::from(base.denom.get())
            }),
            first_time: (format == Format::Matroska).then_some(0.0),
            played: start..length.map_or(u64::MAX, |length| start.saturating_add(length)),
            least_frames,
            decoded_frames: 0,
            is_aac: codec.codec == CODEC_ID_AAC,
            packets: 0,
            replicated_packets: 0,
            decoder,
            reader,
        })
    }

    fn seconds(&self) -> f64 {
        self.decoded_frames as f64 / f64::from(self.rate)
    }

    /// Judges the end of the file. It is `abrupt` if the format expected more.
    fn finish(&self, abrupt: bool) -> Result<Option<u64>, Problem> {
        // Symphonia finds the end of a live recording as abrupt as that of a truncated one.
        if abrupt && self.format == Format::Matroska && self.least_frames == 0 {
            return Err(unsupported("Matroska that states no length"));
        }
        if self.decoded_frames < self.least_frames || abrupt {
            return Err(Problem::Truncated { at: self.seconds() });
        }
        if 2 * self.replicated_packets > self.packets {
            return Err(unsupported("HE-AAC audio"));
        }
        Ok(None)
    }
}

impl Source for Track {
    fn rate(&self) -> u32 {
        self.rate
    }

    fn channels(&self) -> usize {
        self.channels
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem> {
        loop {
            let packet = match guarded(|| self.reader.next_packet()) {
                Ok(Some(packet)) if packet.data.is_empty() => return self.finish(true),
                Ok(Some(packet)) => packet,
                Ok(None) => return self.finish(false),
                Err(error) if is_past_end(&error) => return self.finish(true),
                Err(error) => return Err(error.into()),
            };
            let time = packet.pts.get() as f64 * self.tick;
            let elapsed = time - *self.first_time.get_or_insert(time);
            if (elapsed - self.seconds()).abs() > JITTER {
                return Err(unsupported("audio with gaps in its times"));
            }
            self.packets += 1;
            self.replicated_packets +=
                u64::from(self.is_aac && aac::seems_replicated(&packet.data));
            let shape = guarded(|| {
                let audio = self.decoder.decode(&packet)?;
                samples.resize(audio.samples_interleaved(), 0.0);
                audio.copy_to_slice_interleaved(&mut *samples);
                Ok((audio.spec().rate(), audio.spec().channels().count()))
            })?;
            if shape != (self.rate, self.channels) {
                return Err(unsupported("a change of rate or channels midway"));
            }
            let first = self.decoded_frames;
            self.decoded_frames += (samples.len() / self.channels) as u64;
            let from = first.max(self.played.start);
            let to = self.decoded_frames.min(self.played.end);
            if from < to {
                samples.truncate((to - first) as usize * self.channels);
                samples.drain(..(from - first) as usize * self.channels);
                return Ok(Some(from - self.played.start));
            }
        }
    }
}

fn unsupported(what: &str) -> Problem {
    Problem::Unsupported(what.to_owned())
}
