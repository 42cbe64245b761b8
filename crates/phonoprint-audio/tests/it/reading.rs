//! The same samples in any container are the same samples.

use phonoprint_audio::{Channel, Clip, Problem, float_wav, is_audio, write_wav};
use phonoprint_corpus::{Argument, DataFile};

use crate::fixtures::*;

#[test]
fn containers_and_channels_give_identical_samples_and_digests() {
    let folder = Folder::new();
    let samples = tones(16_000, 0.7);
    let other: Vec<i16> = samples.iter().map(|sample| sample / 2).collect();
    let big_endian: Vec<u8> = samples
        .iter()
        .flat_map(|sample| sample.to_be_bytes())
        .collect();
    let mut written = Vec::new();
    write_wav(&mut written, &floats(&samples), 16_000).unwrap();
    let mut piped = written.clone();
    piped[4..8].copy_from_slice(&0x7fff_f024u32.to_le_bytes());
    piped[40..44].copy_from_slice(&0x7fff_f000u32.to_le_bytes());

    let plain = folder.clip("plain.wav", &wav(16_000, &samples));
    for clip in [
        folder.clip("written.wav", &written),
        folder.clip("piped.wav", &piped),
        Clip::new(DataFile::in_memory(
            "float",
            float_wav(&floats(&samples), 16_000),
        )),
        Clip::new(DataFile::in_memory("sphere", pcm_sphere(&samples))),
        folder.clip("timit.wav", &pcm_sphere(&samples)),
        folder.clip(
            "big.sph",
            &sphere(
                "sample_n_bytes -i 2\nsample_byte_format -s2 10",
                &big_endian,
            ),
        ),
        folder.clip("twice.wav", &stereo(&samples, &samples)),
        Clip {
            channel: Channel::Index(1),
            ..folder.clip("call.wav", &stereo(&other, &samples))
        },
    ] {
        assert_eq!(read(&clip, 16_000), floats(&samples), "{clip:?}");
        assert_eq!(read(&clip, 8_000), read(&plain, 8_000), "{clip:?}");
        assert_eq!(clip.digest().unwrap(), plain.digest().unwrap(), "{clip:?}");
    }
    for different in [wav(16_000, &other), wav(8_000, &samples)] {
        assert_ne!(
            folder.clip("other.wav", &different).digest().unwrap(),
            plain.digest().unwrap()
        );
    }
}

#[test]
fn every_g711_code_in_sphere_matches_the_wav_decoder() {
    let folder = Folder::new();
    let codes: Vec<u8> = (0..=255).collect();
    for (tag, coding) in [(7, "ulaw"), (6, "alaw")] {
        let ours = folder.clip(
            "a.sph",
            &sphere(&format!("sample_coding -s4 {coding}"), &codes),
        );
        let theirs = folder.clip("a.wav", &coded_wav(tag, 8, 1, 16_000, &codes));
        assert_eq!(read(&ours, 16_000), read(&theirs, 16_000));
    }
}

#[test]
fn channels_that_differ_are_mixed_only_on_request() {
    let folder = Folder::new();
    let call = folder.clip(
        "call.wav",
        &stereo(&[1000, 2000, 3000], &[1000, 2000, -5000]),
    );
    assert!(matches!(problem(&call), Problem::ChannelsDiffer(2)));
    assert_eq!(
        call.digest().unwrap_err().argument(),
        Some(Argument::Channel)
    );
    assert_eq!(
        read(
            &Clip {
                channel: Channel::Mix,
                ..call.clone()
            },
            16_000
        ),
        floats(&[1000, 2000, -1000])
    );
    let third = Clip {
        channel: Channel::Index(2),
        ..call
    };
    assert_eq!(problem(&third).to_string(), "has no channel 3: it has 2");
}

#[test]
fn people_count_channels_from_one() {
    for text in ["2", " B ", "Right"] {
        assert_eq!(text.parse::<Channel>().unwrap(), Channel::Index(1));
    }
    assert!(
        "0".parse::<Channel>()
            .unwrap_err()
            .to_string()
            .contains("counted from 1")
    );
}

#[test]
fn text_is_not_taken_for_audio() {
    assert!(is_audio(&wav(8_000, &[])) && is_audio(b"fLaC") && is_audio(b"\xff\xfb\x90"));
    for text in [
        &b""[..],
        b"\xff\xfeF\0i\0",
        b"ID3 1 0.5 0.1 the",
        b"VERSION=1.0",
        b"RIFF raff",
    ] {
        assert!(!is_audio(text));
    }
}

#[test]
fn a_float_wav_keeps_every_bit() {
    let samples = [0.1, -1.0, 1e-9, 0.333_333_34];
    let clip = Clip::new(DataFile::in_memory("a", float_wav(&samples, 8_000)));
    assert_eq!(read(&clip, 8_000), samples);
}
