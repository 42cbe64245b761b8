//! Ordinary files that are easily misread or refused.

use std::process::Command;

use phonoprint_audio::{Channel, Clip, Problem, float_wav, is_audio};

use crate::containers::{encode, in_memory};
use crate::fixtures::*;

#[test]
#[ignore = "needs ffmpeg"]
fn two_tracks_are_refused_in_any_container() {
    let folder = Folder::new();
    for (options, name) in [
        ("", "a.ogg"),
        ("", "a.opus"),
        ("-c:a flac", "a.oga"),
        ("-c:a:0 libvorbis -c:a:1 libspeex", "speex.ogg"),
        ("-c:a:0 libopus -c:a:1 libvorbis", "opus.ogg"),
        ("-c:a flac", "a.mka"),
        ("-c:a:0 flac -c:a:1 wmav2", "mixed.mka"),
        ("", "a.webm"),
        ("-c:a:0 pcm_s16le -c:a:1 adpcm_ima_qt", "a.mov"),
        ("-c:a pcm_s16le", "a.avi"),
        ("", "a.ts"),
        ("", "a.wma"),
    ] {
        let bytes = encode(&folder, &format!("-map 0 -map 0 {options}"), name);
        let found = problem(&in_memory(&bytes));
        assert!(matches!(found, Problem::SeveralTracks), "{name}: {found}");
    }
    let with_video = "-f lavfi -i color=s=32x32:r=5:d=3 -c:a libvorbis";
    let video = encode(&folder, with_video, "a.ogv");
    assert_eq!(read(&in_memory(&video), 16_000).len(), 48_000);
}

fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

#[test]
#[ignore = "needs sox and ffmpeg"]
fn amr_with_pauses_keeps_its_times() {
    let folder = Folder::new();
    let (pause, sound) = (vec![0; 16_000], tones(8_000, 1.0));
    let call = [&pause, &sound, &pause, &sound, &pause].map(Vec::as_slice);
    folder.clip("call.wav", &wav(8_000, &call.concat()));
    for command in [
        "sox call.wav -t amr-nb call.amr",
        "ffmpeg -i call.amr -c copy call.3gp",
    ] {
        let words = Vec::from_iter(command.split(' '));
        let mut program = Command::new(words[0]);
        program.args(&words[1..]).current_dir(folder.path(""));
        assert!(program.output().unwrap().status.success());
        let samples = read(&Clip::new(folder.path(words[words.len() - 1])), 8_000);
        assert_eq!(samples.len(), 64_000, "{command}");
        for (index, second) in samples.chunks(8_000).enumerate() {
            let is_loud = |part| loudness(part) > 0.02;
            let found = [&second[400..800], &second[7_600..]].map(is_loud);
            assert_eq!(found, [index % 3 == 2; 2], "{command}: second {index}");
        }
    }
}

#[test]
#[ignore = "needs sox"]
fn amr_is_decoded_as_opencore_does() {
    let folder = Folder::new();
    folder.clip("call.wav", &wav(8_000, &tones(8_000, 0.12)));
    for mode in ["0", "4", "7"] {
        for words in [
            &["call.wav", "-t", "amr-nb", "-C", mode, "call.amr"][..],
            &["-t", "amr-nb", "call.amr", "peer.wav"],
        ] {
            let sox = Command::new("sox")
                .args(words)
                .current_dir(folder.path(""))
                .output();
            assert!(sox.unwrap().status.success());
        }
        let ours = in_memory(&std::fs::read(folder.path("call.amr")).unwrap());
        let theirs = in_memory(&std::fs::read(folder.path("peer.wav")).unwrap());
        assert!(read(&ours, 8_000) == read(&theirs, 8_000), "mode {mode}");
    }
}

#[test]
fn wideband_amr_with_pauses_keeps_its_length() {
    // Speech at 6.6 kbit/s with arbitrary content, then noise, no data and lost speech.
    let content = (1..18u8).map(|n| n.wrapping_mul(37));
    let speech = Vec::from_iter([0x04].into_iter().chain(content)).repeat(22);
    let turn = [&speech[..], b"\x4c12345\x7c\x74"].concat();
    let file = [&b"#!AMR-WB\n"[..], &turn, &turn].concat();
    assert_eq!(read(&in_memory(&file), 16_000).len(), 16_000);
}

#[test]
#[ignore = "needs ffmpeg"]
fn lossy_copies_of_one_sound_are_one_channel() {
    let folder = Folder::new();
    for (options, name) in [("-ar 44100", "a.m4a"), ("", "a.opus"), ("", "a.wma")] {
        let both = in_memory(&encode(&folder, &format!("-ac 2 {options}"), name));
        let first = Clip {
            channel: Channel::Index(0),
            ..both.clone()
        };
        assert_eq!(both.digest().unwrap(), first.digest().unwrap(), "{name}");
    }
}

#[test]
fn dither_makes_no_second_channel_but_a_short_remark_does() {
    let left = [vec![0; 32_000], tones(16_000, 60.0)].concat();
    let mut right = left.clone();
    right.iter_mut().step_by(3).for_each(|sample| *sample += 2);
    assert!(read(&in_memory(&stereo(&left, &right)), 16_000) == floats(&left));
    for (sample, remark) in right[800_000..].iter_mut().zip(tones(8_000, 1.0)) {
        *sample += remark / 8;
    }
    let found = problem(&in_memory(&stereo(&left, &right)));
    assert!(matches!(found, Problem::ChannelsDiffer(2)));
}

#[test]
#[ignore = "needs ffmpeg"]
fn speex_is_read_unless_it_is_cut() {
    let bytes = encode(&Folder::new(), "", "a.spx");
    assert!(read(&in_memory(&bytes), 16_000).len().abs_diff(48_000) < 640);
    let found = problem(&in_memory(&bytes[..bytes.len() - 500])).to_string();
    assert!(found.contains("truncated"), "{found}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp3_is_found_behind_padding() {
    let folder = Folder::new();
    for options in [
        "-id3v2_version 0",
        "-id3v2_version 0 -ar 44100 -q:a 4",
        "-id3v2_version 0 -ar 8000 -write_xing 0",
        "",
    ] {
        let bytes = encode(&folder, options, "a.mp3");
        let plain = in_memory(&bytes).digest().unwrap();
        for padding in [vec![0], vec![0; 70_000], b"junk\r\n".repeat(99)] {
            let padded = [&padding[..], &bytes].concat();
            assert!(is_audio(&padded), "{options}");
            assert_eq!(in_memory(&padded).digest().unwrap(), plain, "{options}");
        }
    }
}

/// Four seconds of the test signal at this gain, with `added` at each sample.
fn sound_with(gain: f32, added: impl Fn(usize) -> f32) -> Vec<f32> {
    let samples = floats(&tones(16_000, 4.0)).into_iter().enumerate();
    Vec::from_iter(samples.map(|(at, sample)| gain * sample + added(at)))
}

fn read_back(samples: &[f32], rate: u32) -> Vec<f32> {
    read(&in_memory(&float_wav(samples, 16_000)), rate)
}

#[test]
fn a_large_offset_is_taken_off() {
    for (gain, offset) in [(0.5, 0.1), (1.0, -0.4), (0.5, 0.02), (0.02, 0.005)] {
        for rate in [16_000, 8_000] {
            let plain = read_back(&sound_with(gain, |_| 0.0), rate);
            let shifted = read_back(&sound_with(gain, |_| offset), rate);
            let mut pairs = plain.iter().zip(&shifted);
            assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-4), "{offset}");
        }
    }
}

#[test]
fn a_very_quiet_recording_is_raised_and_a_quiet_start_is_not() {
    for gain in [0.002, 0.005] {
        let raised = read_back(&sound_with(gain, |_| 0.0), 16_000);
        let loudest = raised.chunks(16_000).map(loudness).fold(0.0, f32::max);
        assert!((loudest - 0.08).abs() < 1e-3, "{gain}: {loudest}");
    }
    let late = [
        sound_with(0.002, |_| 0.0).repeat(10),
        sound_with(0.5, |_| 0.0),
    ]
    .concat();
    assert!(read_back(&late, 16_000) == late);
}

#[test]
fn an_ordinary_offset_and_one_that_comes_and_goes_are_left() {
    let in_bursts = |at: usize| if at % 16_000 < 10_000 { 0.1 } else { 0.0 };
    for samples in [sound_with(0.5, |_| 0.013), sound_with(0.5, in_bursts)] {
        assert!(read_back(&samples, 16_000) == samples);
    }
}
