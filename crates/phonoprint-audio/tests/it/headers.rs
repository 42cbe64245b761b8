//! WAV files with unset lengths or an unusual scale, and files that need ffmpeg.

use phonoprint_audio::{Channel, Clip, Decoders, Problem, float_wav};
use phonoprint_corpus::DataFile;

use crate::fixtures::*;

fn sample(name: &str) -> Clip {
    Clip::new(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR")))
}

#[test]
fn unset_and_short_lengths_are_mended() {
    for name in ["sizes-unset.wav", "sizes-zero.wav", "riff-size-short.wav"] {
        sample(name).digest_with(Decoders::BuiltIn).unwrap();
        assert_eq!(read(&sample(name), 16_000).len(), 8_000, "{name}");
    }
}

#[test]
fn tags_after_an_empty_recording_are_not_samples() {
    let bytes = [&wav(16_000, &[])[..], b"LIST\x04\0\0\0INFO"].concat();
    let clip = Clip::new(DataFile::in_memory("a", bytes));
    assert!(matches!(problem(&clip), Problem::Empty));
}

#[test]
fn loud_floats_keep_their_shape() {
    let samples = read(&sample("float-peak-4.wav"), 16_000);
    let power = samples.iter().map(|x| x * x).sum::<f32>() / samples.len() as f32;
    assert!(samples.iter().all(|x| x.abs() <= 1.0) && (power - 0.5).abs() < 0.01);
}

#[test]
fn the_scale_is_that_of_the_whole_channel() {
    let samples = [[0.5, -0.5].repeat(8_000), vec![4.0]].concat();
    let mut clip = Clip::new(DataFile::in_memory("a", float_wav(&samples, 8_000)));
    clip.spans = Some(vec![span(0.0, 1.0)]);
    assert_eq!(read(&clip, 8_000), [0.125, -0.125].repeat(4_000));

    let frames = [0.5f32, 8.0, -0.5, 2.0].map(f32::to_le_bytes).concat();
    let mut clip = Clip::new(DataFile::in_memory(
        "a",
        coded_wav(3, 32, 2, 8_000, &frames),
    ));
    for (index, expected) in [[0.5, -0.5], [1.0, 0.25]].into_iter().enumerate() {
        clip.channel = Channel::Index(index);
        assert_eq!(read(&clip, 8_000), expected);
    }
}

#[test]
fn without_ffmpeg_the_error_has_a_command_to_paste() {
    let clip = Clip::new(DataFile::in_memory("-it's.wma", *b"\x30\x26\xb2\x75"));
    let message = clip.digest_with(Decoders::BuiltIn).unwrap_err().to_string();
    let command = r"ffmpeg -i './-it'\''s.wma' -c:a pcm_f32le './-it'\''s.wma.wav'";
    assert!(message.contains("Windows Media") && message.ends_with(command));
}
