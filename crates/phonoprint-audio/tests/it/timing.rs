//! Resampling, spans and cutting keep every sample at its time.

use phonoprint_audio::{Clip, Piece};

use crate::fixtures::*;

fn pieces(clip: &Clip, rate: u32, max_seconds: f64) -> Vec<Piece> {
    clip.pieces(rate, max_seconds)
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn resampled_spans_equal_the_signal_sampled_at_the_new_rate() {
    let folder = Folder::new();
    for rate in [8_000, 11_025, 22_050, 44_100, 48_000, 16_001] {
        let whole = folder.clip("a.wav", &wav(rate, &tones(rate, 2.0)));
        assert_eq!(read(&whole, 16_000).len(), 32_000);
        let spans = Some(vec![span(0.1234, 0.6), span(1.5, f64::INFINITY)]);
        let pieces = pieces(&Clip { spans, ..whole }, 16_000, 30.0);
        assert_eq!(pieces.len(), 2);
        for piece in pieces {
            for n in 400..piece.samples.len() - 400 {
                let expected = signal(piece.offset + n as f64 / 16_000.0);
                assert!(
                    (f64::from(piece.samples[n]) - expected).abs() < 1e-4,
                    "{rate} Hz, sample {n}"
                );
            }
        }
    }
}

#[test]
fn a_tone_above_the_new_band_is_removed() {
    let folder = Folder::new();
    let high: Vec<i16> = [0, 20_000, 0, -20_000].repeat(12_000);
    let samples = read(&folder.clip("12k.wav", &wav(48_000, &high)), 16_000);
    assert!(
        samples[400..15_600]
            .iter()
            .all(|sample| sample.abs() < 1e-4)
    );
}

#[test]
fn spans_are_sorted_joined_where_they_overlap_and_exact() {
    let folder = Folder::new();
    let samples = tones(16_000, 12.0);
    let spans = [
        (11.0, 12.05),
        (0.5, 1.0),
        (0.75, 1.25),
        (0.8, 0.9),
        (1.25, 1.5),
        (7.0, 7.01),
    ];
    let spans = Some(spans.map(|(start, end)| span(start, end)).to_vec());
    let expected = [
        8_000..20_000,
        20_000..24_000,
        112_000..112_160,
        176_000..192_000,
    ]
    .map(|range| Piece {
        offset: range.start as f64 / 16_000.0,
        rate: 16_000,
        samples: floats(&samples[range]),
    });
    for bytes in [wav(16_000, &samples), pcm_sphere(&samples)] {
        let clip = Clip {
            spans: spans.clone(),
            ..folder.clip("a", &bytes)
        };
        assert!(pieces(&clip, 16_000, 30.0) == expected);
    }
}

#[test]
fn long_audio_is_cut_in_its_pauses_and_nothing_is_lost() {
    let folder = Folder::new();
    let mut samples = tones(8_000, 100.0);
    let pause = |time: f64| time % 3.7 > 3.3;
    for (n, sample) in samples.iter_mut().enumerate() {
        *sample /= if pause(n as f64 / 8_000.0) { 200 } else { 1 };
    }
    let clip = folder.clip("long.wav", &wav(8_000, &samples));
    let mut joined = Vec::new();
    for piece in pieces(&clip, 16_000, 10.0) {
        assert_eq!(piece.offset, joined.len() as f64 / 16_000.0);
        assert!(piece.offset == 0.0 || pause(piece.offset - 0.1) && pause(piece.offset + 0.1));
        assert!((0.5..=10.0).contains(&piece.duration()));
        joined.extend(piece.samples);
    }
    assert!(joined == read(&clip, 16_000));
    assert_eq!(pieces(&clip, 8_000, 100.0).len(), 1);
    assert_eq!(pieces(&clip, 8_000, f64::INFINITY).len(), 1);
}
