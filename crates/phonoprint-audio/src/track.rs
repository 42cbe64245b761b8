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
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use crate::blocks::{Blocks, Decode, LONG_SECONDS};
use crate::container::{decode, guarded, is_past_end, open_decoder, open_reader, stated_shape};
use crate::format::Format;
use crate::mp4::{self, Edit};
use crate::raw::RawSamples;
use crate::source::Shape;
use crate::spool::Spool;
use crate::{Problem, aac};

/// How far, in seconds, a container's times may stray from the count of samples.
const JITTER: f64 = 0.05;

/// Matroska's duration includes the last packet's, which some writers round up generously.
const END_JITTER: f64 = 0.25;

/// The frames in a packet of ALAC.
const ALAC_PACKET: u64 = 4_096;
/// The frames in a packet of the AAC that Symphonia decodes.
const AAC_PACKET: u64 = 1_024;

pub(crate) struct Track {
    format: Format,
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    shape: Shape,
    /// The seconds in one unit of the packets' times.
    tick: f64,
    /// The frames that are played: those between the encoder's delay and its padding.
    played: Range<u64>,
    /// A file with fewer frames is truncated.
    least_frames: u64,
}

impl Track {
    pub(crate) fn open(mut file: Box<dyn MediaSource>, format: Format) -> Result<Self, Problem> {
        let edit = match format {
            Format::Mp4 => mp4::read_edit(&mut file)?,
            _ => Edit::default(),
        };
        let reader = open_reader(file, format)?;
        let [track] = reader.tracks() else {
            return Err(Problem::unsupported(
                "video, or a file with several tracks,",
            ));
        };
        let decoder = open_decoder(track)?;
        let codec = decoder.codec_params();
        let shape = stated_shape(&*decoder)?;
        // Symphonia does not pass on the delay and padding that Matroska states for these.
        let is_lossy = [CODEC_ID_AAC, CODEC_ID_MP3, CODEC_ID_VORBIS].contains(&codec.codec);
        if is_lossy && format == Format::Matroska {
            return Err(Problem::unsupported("lossy audio in Matroska or WebM"));
        }

        let frames = |seconds: f64| (seconds * f64::from(shape.rate)).round() as u64;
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
            shape,
            tick: track.time_base.map_or(1.0 / f64::from(shape.rate), |base| {
                f64::from(base.numer.get()) / f64::from(base.denom.get())
            }),
            played: start..length.map_or(u64::MAX, |length| start.saturating_add(length)),
            least_frames,
            decoder,
            reader,
        })
    }

    /// The frames that are played. Those of a long recording in AAC are decoded only when they are read.
    pub(crate) fn unpack(mut self) -> Result<RawSamples, Problem> {
        let is_aac = self.decoder.codec_params().codec == CODEC_ID_AAC;
        let mut blocks = self.blocks().filter(|_| is_aac);
        let mut first_time = (self.format == Format::Matroska).then_some(0.0);
        let (mut spool, mut samples) = (Spool::new(self.shape), Vec::new());
        let (mut decoded_frames, mut packets, mut replicated_packets) = (0, 0, 0);
        let is_abrupt = loop {
            let packet = match guarded(|| self.reader.next_packet()) {
                Ok(Some(packet)) if packet.data.is_empty() => break true,
                Ok(Some(packet)) => packet,
                Ok(None) => break false,
                Err(error) if is_past_end(&error) => break true,
                Err(error) => return Err(error.into()),
            };
            let time = packet.pts.get() as f64 * self.tick;
            let elapsed = time - *first_time.get_or_insert(time);
            if (elapsed - self.shape.seconds(decoded_frames)).abs() > JITTER {
                return Err(Problem::unsupported("audio with gaps in its times"));
            }
            packets += 1;
            replicated_packets += u64::from(is_aac && aac::seems_replicated(&packet.data));
            if let Some(blocks) = &mut blocks {
                blocks.push(&packet.data, AAC_PACKET)?;
                decoded_frames += AAC_PACKET;
                continue;
            }
            decode(&mut *self.decoder, &packet, self.shape, &mut samples)?;
            let first = decoded_frames;
            decoded_frames += (samples.len() / self.shape.channels) as u64;
            let from = first.max(self.played.start);
            let to = decoded_frames.min(self.played.end);
            if from < to {
                let index = |frame: u64| (frame - first) as usize * self.shape.channels;
                spool.push(&samples[index(from)..index(to)])?;
            }
        };
        self.check_end(decoded_frames, is_abrupt)?;
        if 2 * replicated_packets > packets {
            return Err(Problem::unsupported("HE-AAC audio"));
        }
        Ok(blocks.map_or_else(|| spool.finish(), |blocks| blocks.finish(self.played)))
    }

    /// A place for its packets, if its header says that it is long.
    fn blocks(&self) -> Option<Blocks> {
        let (track, shape) = (self.reader.tracks()[0].clone(), self.shape);
        let seconds = track.duration?.get() as f64 * self.tick;
        let new_decoder = move || -> Result<Decode, Problem> {
            let mut decoder = open_decoder(&track)?;
            Ok(Box::new(move |data, samples| {
                let packet = Packet::new(0, Timestamp::ZERO, Duration::new(AAC_PACKET), data);
                decode(&mut *decoder, &packet, shape, samples)
            }))
        };
        (seconds >= LONG_SECONDS).then(|| Blocks::new(shape, new_decoder))
    }

    /// Judges the end of the file. It `is_abrupt` if the format expected more.
    fn check_end(&self, decoded_frames: u64, is_abrupt: bool) -> Result<(), Problem> {
        // Symphonia finds the end of a live recording as abrupt as that of a truncated one.
        if is_abrupt && self.format == Format::Matroska && self.least_frames == 0 {
            return Err(Problem::unsupported("Matroska that states no length"));
        }
        if decoded_frames < self.least_frames || is_abrupt {
            let at = self.shape.seconds(decoded_frames);
            return Err(Problem::Truncated { at });
        }
        Ok(())
    }
}
