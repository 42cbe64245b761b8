//! A clip's channel and spans, picked out of a decoder's frames at the file's own rate.

use std::collections::VecDeque;

use phonoprint_corpus::{DataFile, Span};

use crate::channel::mono;
use crate::copies::Comparison;
use crate::recording::{Opened, Recording};
use crate::source::{Shape, Source};
use crate::{Channel, Decoders, Error, Problem};

/// How far, in seconds, a span may end past the recording's end. Times in lists are rounded.
pub const SPAN_OVERSHOOT: f64 = 0.1;

/// The widest swing that is still silence: the two A-law codes nearest to zero.
const SILENT_SWING: f32 = 16.0 / 32_768.0;

/// Lossy codings overshoot full scale, but a sample beyond this is damage.
const LOUDEST: f32 = 16.0;

/// Consecutive samples, never none. How many come at once depends on the file's format.
pub(crate) struct Block {
    /// The time of the first sample, in seconds from the start of the recording.
    pub offset: f64,
    /// Whether a span starts here. Otherwise the samples continue the previous block's.
    pub starts_span: bool,
    pub samples: Vec<f32>,
}

pub(crate) struct Selection {
    recording: Recording,
    source: Box<dyn Source>,
    channel: Channel,
    /// Only where there are several channels and none was chosen.
    comparison: Option<Comparison>,
    /// What brings the loudest sample of the whole recording within full scale.
    divisor: f32,
    /// Spans not yet finished: in order, and not overlapping.
    spans: VecDeque<Span>,
    /// The next frame of the first span, once some of it has been read.
    next: Option<u64>,
    /// The last frames decoded, interleaved, and the number of the first.
    decoded: Vec<f32>,
    decoded_from: u64,
    lowest: f32,
    highest: f32,
}

impl Selection {
    pub(crate) fn open(
        file: &DataFile,
        channel: Channel,
        spans: Option<&[Span]>,
        decoders: Decoders,
    ) -> Result<Self, Problem> {
        let (is_whole, start, end) = (spans.is_none(), 0.0, f64::INFINITY);
        let spans = tidy(spans.unwrap_or(&[Span { start, end }]))?;
        let recording = Recording::new(file, decoders)?;
        let Opened { source, peaks } = recording.open(is_whole)?;
        let Shape { rate, channels } = source.shape();
        if let Channel::Index(index) = channel
            && index >= channels
        {
            return Err(Problem::NoSuchChannel { index, channels });
        }
        let must_be_copies = channels > 1 && channel == Channel::Unspecified;
        Ok(Self {
            comparison: must_be_copies.then(|| Comparison::new(rate, channels)),
            recording,
            divisor: peaks.divisor(channel),
            source,
            channel,
            spans,
            next: None,
            decoded: Vec::new(),
            decoded_from: 0,
            lowest: f32::INFINITY,
            highest: f32::NEG_INFINITY,
        })
    }

    pub(crate) fn rate(&self) -> u32 {
        self.source.shape().rate
    }

    pub(crate) fn next_block(&mut self) -> Result<Option<Block>, Error> {
        self.advance()
            .map_err(|problem| problem.at(self.recording.file.path()))
    }

    fn advance(&mut self) -> Result<Option<Block>, Problem> {
        let rate = f64::from(self.rate());
        let channels = self.source.shape().channels;
        let frame = |seconds: f64| (seconds * rate).round() as u64;
        while let Some(&span) = self.spans.front() {
            let from = self.next.unwrap_or(frame(span.start).min(u64::MAX - 1));
            let end = frame(span.end);
            if from < end && self.load(from)? {
                let to = end.min(self.decoded_to());
                let index = |frame: u64| (frame - self.decoded_from) as usize * channels;
                let frames = &self.decoded[index(from)..index(to)];
                if let Some(comparison) = &mut self.comparison {
                    comparison.watch(frames)?;
                }
                let mut samples = mono(frames, channels, self.channel);
                if self.divisor > 1.0 {
                    samples
                        .iter_mut()
                        .for_each(|sample| *sample /= self.divisor);
                }
                self.watch_level(&samples)?;
                let starts_span = self.next.replace(to).is_none();
                return Ok(Some(Block {
                    offset: from as f64 / rate,
                    starts_span,
                    samples,
                }));
            }
            if from < end {
                self.check_overshoot(span, from as f64 / rate)?;
            }
            self.spans.pop_front();
            self.next = None;
        }
        if let Some(comparison) = &self.comparison {
            comparison.judge()?;
        }
        match self.highest - self.lowest {
            swing if swing < 0.0 => Err(Problem::Empty),
            swing if swing <= SILENT_SWING => Err(Problem::Silent),
            _ => Ok(None),
        }
    }

    fn decoded_to(&self) -> u64 {
        self.decoded_from + (self.decoded.len() / self.source.shape().channels) as u64
    }

    /// Decodes until `frame` is held. False if the recording ends first.
    fn load(&mut self, frame: u64) -> Result<bool, Problem> {
        // Files that were joined end to end show it only midway.
        let problem = match self.decode_to(frame) {
            Err(problem @ Problem::Unsupported(_)) => problem,
            result => return result,
        };
        let whole = self.recording.hand_over(problem)?;
        if whole.shape != self.source.shape() {
            return Err(Problem::Damaged(
                "its sample rate or number of channels is unclear".to_owned(),
            ));
        }
        self.source = Box::new(whole);
        self.decoded.clear();
        self.decoded_from = 0;
        self.decode_to(frame)
    }

    fn decode_to(&mut self, frame: u64) -> Result<bool, Problem> {
        if frame > self.decoded_to() {
            self.source.skip_towards(frame)?;
        }
        while frame >= self.decoded_to() {
            let Some(first) = self.source.read(&mut self.decoded)? else {
                self.decoded.clear();
                return Ok(false);
            };
            self.decoded_from = first;
        }
        Ok(true)
    }

    /// Judges a span in which the recording ended, at or before `reached` seconds.
    fn check_overshoot(&self, span: Span, reached: f64) -> Result<(), Problem> {
        let overshoots = span.end.is_finite() && span.end > reached + SPAN_OVERSHOOT;
        match self.next {
            None if span.start == 0.0 => Err(Problem::Empty),
            None => Err(Problem::PastEnd { time: span.start }),
            Some(_) if overshoots => Err(Problem::PastEnd { time: span.end }),
            Some(_) => Ok(()),
        }
    }

    fn watch_level(&mut self, samples: &[f32]) -> Result<(), Problem> {
        let is_sound = |sample: &f32| sample.abs() <= LOUDEST;
        // A search that never stops early is several times as fast.
        if !samples
            .iter()
            .fold(true, |all, sample| all & is_sound(sample))
            && let Some(sample) = samples.iter().find(|sample| !is_sound(sample))
        {
            let fault = format!("a sample is {sample}, where full scale is 1");
            return Err(Problem::Damaged(fault));
        }
        // Once the clip is known not to be silent, its swing matters no more.
        if self.highest - self.lowest <= SILENT_SWING {
            for &sample in samples {
                self.lowest = self.lowest.min(sample);
                self.highest = self.highest.max(sample);
            }
        }
        Ok(())
    }
}

/// Checks spans, sorts them and joins those that overlap.
fn tidy(spans: &[Span]) -> Result<VecDeque<Span>, Problem> {
    if spans.is_empty() {
        let fault = "the list of times to read is empty";
        return Err(Problem::BadRequest(fault.to_owned()));
    }
    let is_invalid = |span: &&Span| !(0.0..span.end).contains(&span.start);
    if let Some(Span { start, end }) = spans.iter().find(is_invalid) {
        return Err(Problem::BadRequest(format!(
            "the span from {start} s to {end} s must start at 0 or later, and end after it starts"
        )));
    }
    let mut spans = spans.to_vec();
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    spans.dedup_by(|later, earlier| {
        let overlap = later.start < earlier.end;
        if overlap && later.end > earlier.end {
            earlier.end = later.end;
        }
        overlap
    });
    Ok(spans.into())
}
