//! Bad audio gets an error that names the file and the cause.

use phonoprint_audio::{Clip, Problem};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fixtures::*;

#[test]
fn each_fault_is_named() {
    let folder = Folder::new();
    let samples = tones(16_000, 1.0);
    let shorten = "sample_coding -s27 ulaw,embedded-shorten-v2.00";
    for (bytes, message) in [
        (vec![], "holds no audio"),
        (wav(16_000, &[]), "holds no audio"),
        (pcm_sphere(&[]), "holds no audio"),
        (wav(16_000, &[0; 999]), "is silent"),
        (wav(16_000, &[501, 500, 499].repeat(99)), "is silent"),
        (
            wav(16_000, &samples)[..16_046].to_vec(),
            "breaks off at 0.50 s",
        ),
        (
            pcm_sphere(&samples)[..17_024].to_vec(),
            "breaks off at 0.50 s",
        ),
        (wav(16_000, &samples)[..30].to_vec(), "is damaged"),
        (pcm_sphere(&samples)[..500].to_vec(), "header is cut short"),
        (wav(7, &samples), "sample rate of 7 Hz"),
        (
            coded_wav(3, 32, 1, 8_000, &f32::NAN.to_le_bytes()),
            "a sample is NaN",
        ),
        (
            sphere(shorten, &[1, 200, 3]),
            "compressed with shorten (ulaw,embedded-shorten-v2.00)",
        ),
        (
            sphere("sample_coding -s4 ulaw", b"ajkg\x02..."),
            "compressed with shorten",
        ),
        (
            sphere("sample_n_bytes -i 2", &[1, 200]),
            "no sample_byte_format",
        ),
        (b"\0\0\0\x20ftypM4A ".to_vec(), "is damaged"),
        (b"hello".to_vec(), "is not WAV"),
    ] {
        let found = problem(&folder.clip("bad", &bytes)).to_string();
        assert!(found.contains(message), "{found:?} lacks {message:?}");
    }
    assert!(matches!(
        problem(&Clip::new(folder.path("absent"))),
        Problem::Io(_)
    ));
}

#[test]
fn spans_must_lie_in_the_recording() {
    let folder = Folder::new();
    let samples = tones(16_000, 4.0);
    for bytes in [wav(16_000, &samples), pcm_sphere(&samples)] {
        let whole = folder.clip("a", &bytes);
        let with = |start, end| {
            problem(&Clip {
                spans: Some(vec![span(start, end)]),
                ..whole.clone()
            })
        };
        assert!(matches!(with(3.0, 4.5), Problem::PastEnd { time: 4.5 }));
        assert!(matches!(with(4.0, 4.05), Problem::PastEnd { time: 4.0 }));
        assert!(matches!(with(9e3, 1e30), Problem::PastEnd { time: 9e3 }));
        assert!(matches!(with(1e30, 2e30), Problem::PastEnd { time: 1e30 }));
        for (start, end) in [
            (-1.0, 1.0),
            (2.0, 1.0),
            (1.0, 1.0),
            (f64::NAN, 1.0),
            (0.0, f64::NAN),
        ] {
            assert!(matches!(with(start, end), Problem::BadRequest(_)));
        }
    }
}

/// Reading at the file's own rate gives no more samples than it holds.
fn stated_sphere_rate(file: &[u8]) -> Option<u32> {
    let text = String::from_utf8_lossy(file);
    let line = text.lines().find(|line| line.contains("sample_rate"))?;
    let value: String = line.split_ascii_whitespace().skip(2).collect();
    Some(value.parse::<f64>().ok()?.round() as u32)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_changed_header_gives_an_error_or_no_more_samples_than_bytes(
        is_sphere: bool,
        changes in prop::collection::vec((0..110usize, any::<u8>()), 1..4),
    ) {
        let samples = tones(16_000, 0.05);
        let mut bytes = if is_sphere { pcm_sphere(&samples) } else { wav(16_000, &samples) };
        for (at, byte) in changes {
            bytes[at] = byte;
        }
        let rate = stated_sphere_rate(&bytes).unwrap_or(16_000);
        let folder = Folder::new();
        if let Ok(pieces) = folder.clip("changed", &bytes).pieces(rate, f64::INFINITY) {
            let read: Vec<f32> = pieces.flatten().flat_map(|piece| piece.samples).collect();
            prop_assert!(read.iter().all(|sample| sample.is_finite()));
            prop_assert!(!is_sphere || read.len() <= bytes.len());
        }
    }
}
