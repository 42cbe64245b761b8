//! A clip's channel and spans, picked out of a decoder's frames at the file's own rate.

use std::collections::VecDeque;
use std::path::PathBuf;

use phonoprint_corpus::Span;

use crate::source::{self, Source};
use crate::{Block, Channel, Clip, Error, Problem};

/// How far, in seconds, a span may end past the recording's end. Times in lists are rounded.
pub const SPAN_OVERSHOOT: f64 = 0.1;

/// The widest swing that is still silence: the two A-law codes nearest to zero.
const SILENT_SWING: f32 = 16.0 / 32_768.0;

/// Floating-point audio may overshoot full scale, but beyond this it has the wrong scale.
const LOUDEST: f32 = 16.0;

pub(crate) struct Selection {
    path: PathBuf,
    source: Box<dyn Source>,
    channel: Channel,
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
    pub(crate) fn open(clip: &Clip) -> Result<Self, Error> {
        let named = |problem: Problem| problem.at(clip.file.path());
        let whole = [Span {
            start: 0.0,
            end: f64::INFINITY,
        }];
        let spans = tidy(clip.spans.as_deref().unwrap_or(&whole)).map_err(named)?;
        let source = source::open(&clip.file).map_err(named)?;
        let channels = source.channels();
        if let Channel::Index(index) = clip.channel
            && index >= channels
        {
            return Err(named(Problem::NoSuchChannel { index, channels }));
        }
        Ok(Self {
            path: clip.file.path().to_owned(),
            source,
            channel: clip.channel,
            spans,
            next: None,
            decoded: Vec::new(),
            decoded_from: 0,
            lowest: f32::INFINITY,
            highest: f32::NEG_INFINITY,
        })
    }

    pub(crate) fn rate(&self) -> u32 {
        self.source.rate()
    }

    pub(crate) fn next_block(&mut self) -> Result<Option<Block>, Error> {
        self.advance().map_err(|problem| problem.at(&self.path))
    }

    fn advance(&mut self) -> Result<Option<Block>, Problem> {
        let rate = f64::from(self.rate());
        let channels = self.source.channels();
        let frame = |seconds: f64| (seconds * rate).round() as u64;
        while let Some(&span) = self.spans.front() {
            let from = self.next.unwrap_or(frame(span.start).min(u64::MAX - 1));
            let end = frame(span.end);
            if from < end && self.load(from)? {
                let to = end.min(self.decoded_to());
                let index = |frame: u64| (frame - self.decoded_from) as usize * channels;
                let samples = mono(
                    &self.decoded[index(from)..index(to)],
                    channels,
                    self.channel,
                )?;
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
        match self.highest - self.lowest {
            swing if swing < 0.0 => Err(Problem::Empty),
            swing if swing <= SILENT_SWING => Err(Problem::Silent),
            _ => Ok(None),
        }
    }

    fn decoded_to(&self) -> u64 {
        self.decoded_from + (self.decoded.len() / self.source.channels()) as u64
    }

    /// Decodes until `frame` is held. False if the recording ends first.
    fn load(&mut self, frame: u64) -> Result<bool, Problem> {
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
        if let Some(sample) = samples
            .iter()
            .find(|sample| !(-LOUDEST..=LOUDEST).contains(*sample))
        {
            return Err(Problem::Damaged(format!(
                "a sample is {sample}, where full scale is 1"
            )));
        }
        self.lowest = samples.iter().copied().fold(self.lowest, f32::min);
        self.highest = samples.iter().copied().fold(self.highest, f32::max);
        Ok(())
    }
}

/// Checks spans, sorts them and joins those that overlap.
fn tidy(spans: &[Span]) -> Result<VecDeque<Span>, Problem> {
    if spans.is_empty() {
        return Err(Problem::BadRequest(
            "the list of times to read is empty".to_owned(),
        ));
    }
    if let Some(span) = spans
        .iter()
        .find(|span| !(0.0..span.end).contains(&span.start))
    {
        return Err(Problem::BadRequest(format!(
            "the span from {} s to {} s must start at 0 or later, and end after it starts",
            span.start, span.end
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

fn mono(interleaved: &[f32], channels: usize, channel: Channel) -> Result<Vec<f32>, Problem> {
    if channels == 1 {
        return Ok(interleaved.to_vec());
    }
    let frames = interleaved.chunks_exact(channels);
    let differs = |frame: &[f32]| frame.iter().any(|sample| *sample != frame[0]);
    Ok(match channel {
        Channel::Index(index) => frames.map(|frame| frame[index]).collect(),
        Channel::Mix => frames
            .map(|frame| frame.iter().sum::<f32>() / channels as f32)
            .collect(),
        Channel::Unspecified if frames.clone().any(differs) => {
            return Err(Problem::ChannelsDiffer(channels));
        }
        Channel::Unspecified => frames.map(|frame| frame[0]).collect(),
    })
}
