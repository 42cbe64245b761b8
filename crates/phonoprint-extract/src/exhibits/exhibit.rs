//! One file of a case, as a reader is shown it: how much speech it has, and where its tokens are.

use ngram_counts::PAUSE;
use phonoprint_corpus::{AudioCoding, Excerpt, Mention, Occurrence, Quotation, Span, Token};

use super::excerpts::cut_excerpts;
use crate::reading::audio::clip;
use crate::reading::segment::Segment;
use crate::reading::stream::Stream;
use crate::tokens::counting::{strings, utterances, with_counting};
use crate::tokens::{english, occurrences, prose};
use crate::{Input, Result, TokenSpec, View};

/// A quotation has up to this many tokens before the one that it is for, and as many after.
const CONTEXT: usize = 7;
/// The labels of pauses, noises and sentence ends start with one of these.
const MARKERS: [char; 4] = ['<', '+', '[', '!'];

/// One input of one stream, read again.
pub struct Exhibit<'a> {
    input: &'a Input,
    spec: TokenSpec,
    is_recording: bool,
    segments: Vec<Segment>,
    lines: Vec<Line>,
}

/// How much of a file is speech, by its 1-best.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NetSpeech {
    /// Its words or phones, without pauses and noises.
    pub tokens: usize,
    /// The time that they take, if they have times.
    pub seconds: Option<f64>,
}

/// The 1-best of one utterance.
struct Line {
    utterance: String,
    number: Option<usize>,
    tokens: Vec<Token>,
}

impl<'a> Exhibit<'a> {
    pub(crate) fn read(stream: &Stream, input: &'a Input) -> Result<Self> {
        let segments = stream.segments(input)?;
        let mut spec = stream.spec.tokens.clone();
        spec.rules.duration_bins.clear();
        spec.rules.pause_token = true;
        let mut lines = Vec::new();
        for utterance in utterances(&segments) {
            let tokens = strings(&spec, utterance)?.into_iter();
            lines.push(Line {
                utterance: utterance[0].origin.utterance.clone(),
                number: utterance[0].line,
                tokens: tokens.flat_map(|string| string.tokens).collect(),
            });
        }
        Ok(Self {
            input,
            spec,
            is_recording: stream.spec.has_audio() && !stream.is_decoded_already(input),
            segments,
            lines,
        })
    }

    /// How it is stored, if it is a recording.
    pub fn coding(&self) -> Option<AudioCoding> {
        clip(self.input)
            .ok()
            .filter(|_| self.is_recording)?
            .coding()
            .ok()
    }

    /// There is none to count in vectors, or in audio that no recogniser reads.
    pub fn net_speech(&self) -> Option<NetSpeech> {
        let (mut tokens, mut seconds) = (0, 0.0);
        for line in &self.lines {
            // Words that are timed only together share their times.
            let mut reached = f64::NEG_INFINITY;
            for token in line
                .tokens
                .iter()
                .filter(|token| !token.label.starts_with(MARKERS))
            {
                tokens += 1;
                if let Some(Span { start, end }) = token.span() {
                    seconds += (end - start.max(reached)).max(0.0);
                    reached = reached.max(end);
                }
            }
        }
        (tokens > 0).then_some(NetSpeech {
            tokens,
            seconds: (seconds > 0.0).then_some(seconds),
        })
    }

    /// Where each of `labels` is, in order of time. They are tokens of `view` without duration tags.
    pub fn mentions(&self, view: &View, labels: &[String]) -> Result<Vec<Vec<Mention>>> {
        let mut counting = view.counting().cloned().unwrap_or_default();
        let mut tokens = self.lines.iter().flat_map(|line| &line.tokens);
        if self.spec.has_words || counting.is_prose || !tokens.any(|token| token.start.is_some()) {
            return Ok(self.quoted(labels, counting.is_prose));
        }
        counting.durations.clear();
        let ngrams = Vec::from_iter(labels.iter().map(|label| vec![label.clone()]));
        let spec = with_counting(&self.spec, &counting);
        let found = occurrences::find(&spec, &self.segments, &ngrams)?;
        let plain = |occurrence| Mention {
            occurrence,
            quotation: None,
        };
        let of_label = |places: Vec<Occurrence>| places.into_iter().map(plain).collect();
        Ok(found.into_iter().map(of_label).collect())
    }

    /// The sound of each stretch with a little around it, if the file is a recording.
    pub fn excerpts(&self, stretches: &[Span]) -> Result<Option<Vec<Excerpt>>> {
        let cut = || cut_excerpts(&clip(self.input)?, stretches);
        self.is_recording.then(cut).transpose()
    }

    fn quoted(&self, labels: &[String], is_prose: bool) -> Vec<Vec<Mention>> {
        let all = self
            .lines
            .iter()
            .map(|line| prose::single_words(&line.tokens));
        let is_english = is_prose && english::is_language_of(&Vec::from_iter(all.flatten()));
        let counted = |token: &Token| {
            if is_prose {
                let words = prose::single_words(std::slice::from_ref(token));
                prose::respelled(words, is_english, None)
            } else {
                vec![token.clone()]
            }
        };
        let mut found = vec![Vec::new(); labels.len()];
        for line in &self.lines {
            for (at, token) in line.tokens.iter().enumerate() {
                let words = counted(token);
                for (label, mentions) in labels.iter().zip(&mut found) {
                    if words.iter().any(|word| *word.label == **label) {
                        mentions.push(line.mention(at));
                    }
                }
            }
        }
        found
    }
}

impl Line {
    fn mention(&self, at: usize) -> Mention {
        let text = |tokens: &[Token]| {
            let labels = tokens.iter().map(|token| &*token.label);
            Vec::from_iter(labels.filter(|label| *label != PAUSE)).join(" ")
        };
        let (token, end) = (&self.tokens[at], (at + 1 + CONTEXT).min(self.tokens.len()));
        Mention {
            occurrence: Occurrence {
                utterance: self.utterance.clone(),
                start: token.start,
                end: token.end,
                posterior: 1.0,
            },
            quotation: Some(Quotation {
                line: self.number.filter(|_| token.start.is_none()),
                before: text(&self.tokens[at.saturating_sub(CONTEXT)..at]),
                token: token.label.to_string(),
                after: text(&self.tokens[at + 1..end]),
            }),
        }
    }
}
