//! What phones, cameras and messaging apps write, as made by ffmpeg.

use std::fs;
use std::process::Command;

use phonoprint_audio::{Clip, Decoders, Problem};
use phonoprint_corpus::DataFile;

use crate::fixtures::*;

const FRAMES: usize = 48_000;
const VIDEO: &str = "-f lavfi -i color=s=32x32:r=5:d=3";

/// Three seconds of the test signal at 16 kHz, encoded with these options.
pub fn encode(folder: &Folder, options: &str, name: &str) -> Vec<u8> {
    folder.clip("source.wav", &wav(16_000, &tones(16_000, 3.0)));
    let mut command = Command::new("ffmpeg");
    command.args(["-y", "-i"]).arg(folder.path("source.wav"));
    command
        .args(options.split_whitespace())
        .arg(folder.path(name));
    assert!(command.output().unwrap().status.success(), "{name}");
    fs::read(folder.path(name)).unwrap()
}

pub fn in_memory(bytes: &[u8]) -> Clip {
    Clip::new(DataFile::in_memory("recording", bytes))
}

#[test]
#[ignore = "needs ffmpeg"]
fn each_format_keeps_time_and_is_refused_when_cut() {
    let folder = Folder::new();
    let mut faults = Vec::new();
    let (built_in, ffmpeg) = (Decoders::BuiltIn, Decoders::WithFfmpeg);
    // The delay is that of an encoder whose container cannot state it.
    for (options, name, decoders, delay) in [
        ("-movflags faststart", "aac.m4a", built_in, Some(0)),
        ("-c:a alac", "alac.m4a", built_in, Some(0)),
        (
            "-movflags empty_moov",
            "fragments.m4a",
            built_in,
            Some(1_024),
        ),
        ("", "a.aac", built_in, Some(1_024)),
        ("-write_id3v2 1", "tagged.aac", built_in, Some(1_024)),
        ("", "a.aiff", built_in, Some(0)),
        ("", "a.caf", built_in, Some(0)),
        ("-c:a alac", "alac.caf", built_in, Some(0)),
        ("-c:a flac", "a.mka", built_in, Some(0)),
        ("-c:a flac -live 1", "live.mka", ffmpeg, Some(0)),
        ("", "a.opus", built_in, Some(0)),
        ("-mapping_family 255", "layout.opus", ffmpeg, Some(0)),
        ("", "a.webm", ffmpeg, Some(0)),
        ("-rf64 always", "rf64.wav", ffmpeg, Some(0)),
        ("", "a.au", ffmpeg, Some(0)),
        ("", "a.w64", ffmpeg, Some(0)),
        ("", "a.wma", ffmpeg, None),
        (&format!("{VIDEO} -c:v mpeg4"), "video.mp4", ffmpeg, Some(0)),
        (&format!("{VIDEO} -c:a pcm_s16le"), "a.avi", ffmpeg, Some(0)),
    ] {
        let bytes = encode(&folder, options, name);
        let whole = Clip::new(folder.path(name));
        if let Err(error) = whole.digest_with(decoders) {
            faults.push(error.to_string());
            continue;
        }
        let samples = read(&whole, 16_000);
        if samples.len().abs_diff(FRAMES + delay.unwrap_or(0)) > 1_024 {
            faults.push(format!("{name} has {} samples", samples.len()));
        } else if let Some(delay) = delay {
            let error = |n: usize| f64::from(samples[n + delay]) - signal(n as f64 / 16_000.0);
            let power = (8_000..40_000).map(|n| error(n).powi(2)).sum::<f64>() / 32_000.0;
            if power > 3e-3 {
                faults.push(format!("{name} is off by a power of {power}"));
            }
        }
        if in_memory(&bytes[..(bytes.len() * 2 / 3).next_multiple_of(8)])
            .digest()
            .is_ok()
        {
            faults.push(format!("{name} is read though it is cut"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn opus_whose_times_slip_a_little_is_played_end_to_end_without_ffmpeg() {
    let folder = Folder::new();
    let digest = |slip: f64| {
        let options = format!("-af asetpts=PTS+gt(T\\,1.2)*{slip}/TB");
        in_memory(&encode(&folder, &options, "a.opus")).digest_with(Decoders::BuiltIn)
    };
    assert_eq!(digest(0.008).unwrap(), digest(0.0).unwrap());
    assert!(
        digest(0.1)
            .unwrap_err()
            .to_string()
            .contains("gaps in its times")
    );
}

/// Each mode of Opus, in packets of each kind, against the decoder of its makers.
#[test]
#[ignore = "needs ffmpeg"]
fn opus_is_decoded_as_libopus_does() {
    let folder = Folder::new();
    for options in [
        "-b:a 6k",
        "-b:a 12k -application voip -frame_duration 60",
        "-b:a 20k -application voip -frame_duration 120 -ar 48000",
        "-b:a 24k -vbr off -ac 2",
        "-b:a 96k -frame_duration 2.5 -ac 2",
    ] {
        let ours = in_memory(&encode(&folder, options, "a.opus"));
        ours.digest_with(Decoders::BuiltIn).unwrap();
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(
            "-y -c:a libopus -request_sample_fmt flt -i a.opus -c:a pcm_f32le peer.wav".split(' '),
        );
        assert!(
            ffmpeg
                .current_dir(folder.path(""))
                .output()
                .unwrap()
                .status
                .success()
        );
        let (ours, theirs) = (
            read(&ours, 48_000),
            read(&Clip::new(folder.path("peer.wav")), 48_000),
        );
        assert_eq!(ours.len(), theirs.len(), "{options}");
        let worst = ours
            .iter()
            .zip(theirs)
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f32::max);
        assert!(worst < 1e-3, "{options}: {worst}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn odd_names_memory_and_spans_give_the_same_samples() {
    let folder = Folder::new();
    let bytes = encode(&folder, &format!("{VIDEO} -c:v mpeg4"), "a.mp4");
    let mut clip = folder.clip("concat:a|b %d 'c' $(d).m3u8", &bytes);
    let samples = read(&in_memory(&bytes), 16_000);
    clip.spans = Some(vec![span(1.0, 2.0)]);
    assert!(read(&clip, 16_000) == samples[16_000..32_000]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn playlists_and_several_tracks_are_refused() {
    let folder = Folder::new();
    let tracks = encode(&folder, "-map 0:a -map 0:a", "a.m4a");
    assert!(matches!(
        problem(&in_memory(&tracks)),
        Problem::SeveralTracks
    ));
    let list = b"ffconcat version 1.0\nfile source.wav\n";
    assert!(matches!(
        problem(&folder.clip("a.wav", list)),
        Problem::NotAudio
    ));
    // An empty tag makes it pass for MP3, and ffmpeg looks behind the tag.
    let disguised = [b"ID3\x03\0\0\0\0\0\0", &list[..]].concat();
    assert!(folder.clip("a.mp3", &disguised).digest().is_err());
}

#[test]
#[ignore = "needs ffmpeg"]
fn amr_and_joined_files_are_read_in_full() {
    // Fifty frames of 20 ms at 12.2 kbit/s, with arbitrary content.
    let frame = Vec::from_iter(
        [0x3c]
            .into_iter()
            .chain((1..32u8).map(|n| n.wrapping_mul(37))),
    );
    let amr = [&b"#!AMR\n"[..], &frame.repeat(50)].concat();
    assert_eq!(read(&in_memory(&amr), 8_000).len(), 8_000);
    assert!(in_memory(&amr[..amr.len() - 9]).digest().is_err());

    let folder = Folder::new();
    for (options, name) in [("-id3v2_version 0", "a.mp3"), ("", "a.ogg")] {
        let joined = [
            encode(&folder, options, name),
            encode(&folder, options, name),
        ]
        .concat();
        let length = read(&in_memory(&joined), 16_000).len();
        assert!(length.abs_diff(2 * FRAMES) < 3_000, "{name}: {length}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn aac_with_band_replication_is_not_decoded_in_part() {
    let plain = encode(&Folder::new(), "", "a.aac");
    let (mut rest, mut replicated) = (&plain[..], Vec::new());
    while !rest.is_empty() {
        let mut bits = String::from_iter(rest[..7].iter().map(|byte| format!("{byte:08b}")));
        let length = usize::from_str_radix(&bits[30..43], 2).unwrap();
        bits.extend(rest[7..length].iter().map(|byte| format!("{byte:08b}")));
        rest = &rest[length..];
        // Before the end marker go two bytes of replication data and one of padding.
        bits.truncate(bits.rfind("111").unwrap());
        bits += concat!("1100010", "1101000000000000", "1100001", "00000000", "111");
        bits += &"0".repeat(bits.len().next_multiple_of(8) - bits.len());
        bits.replace_range(30..43, &format!("{:013b}", bits.len() / 8));
        let byte = |at: usize| u8::from_str_radix(&bits[at..at + 8], 2).unwrap();
        replicated.extend((0..bits.len()).step_by(8).map(byte));
    }
    let error = in_memory(&replicated).digest_with(Decoders::BuiltIn);
    assert!(error.unwrap_err().to_string().contains("HE-AAC"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_hole_is_called_damage() {
    let folder = Folder::new();
    for (options, name) in [
        ("", "a.ts"),
        ("", "a.m4a"),
        ("-c:a flac", "a.mka"),
        ("", "a.opus"),
    ] {
        let mut bytes = encode(&folder, options, name);
        in_memory(&bytes).digest().unwrap();
        let middle = bytes.len() / 2;
        bytes[middle..middle + 1_500].fill(0);
        let found = problem(&in_memory(&bytes)).to_string();
        assert!(found.contains("is damaged"), "{name}: {found}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn losses_that_ffmpeg_plays_through_are_refused() {
    const ASF_PACKET: usize = 3_200;
    let folder = Folder::new();
    let opus = encode(&folder, "", "a.opus");
    let pages = Vec::from_iter(memchr::memmem::find_iter(&opus, b"OggS"));
    let without_page = [&opus[..pages[3]], &opus[pages[4]..]].concat();
    let found = problem(&in_memory(&without_page)).to_string();
    assert!(found.contains("audio is lost"), "{found}");
    let mut flipped = opus.clone();
    *flipped.last_mut().unwrap() ^= 1;
    let found = problem(&in_memory(&flipped)).to_string();
    assert!(found.contains("wrong checksum"), "{found}");

    let wma = encode(&folder, "", "a.wma");
    let found = problem(&in_memory(&wma[..wma.len() - ASF_PACKET])).to_string();
    assert!(found.contains("truncated"), "{found}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_stretch_of_a_long_recording_is_as_in_the_whole_and_as_ffmpeg_decodes_it() {
    let folder = Folder::new();
    for (name, codec, rate) in [
        ("long.m4a", "-aac_pns 0", 16_000),
        ("long.opus", "-compression_level 0 -b:a 64k", 48_000),
    ] {
        let bytes = encode(
            &folder,
            &format!("-af aloop=103:47000,volume=0.5 {codec}"),
            name,
        );
        let whole = in_memory(&bytes);
        let samples = read(&whole, rate);
        let mut ffmpeg = Command::new("ffmpeg");
        let peer = ffmpeg
            .arg("-i")
            .arg(folder.path(name))
            .args(["-f", "f32le", "-"])
            .output()
            .unwrap()
            .stdout;
        let peer = Vec::from_iter(
            peer.as_chunks()
                .0
                .iter()
                .map(|&bytes| f32::from_le_bytes(bytes)),
        );
        assert!(
            samples.len() > 300 * rate as usize && samples.len().abs_diff(peer.len()) < 1_024,
            "{name}"
        );
        let worst = samples
            .iter()
            .zip(&peer)
            .map(|(own, other)| (own - other).abs())
            .fold(0.0, f32::max);
        assert!(worst < 2e-3, "{name}: {worst}");

        let part = Clip {
            spans: Some(vec![span(250.0, 265.0)]),
            ..whole
        };
        assert!(
            read(&part, rate) == samples[250 * rate as usize..265 * rate as usize],
            "{name}"
        );
        assert!(part.digest_with(Decoders::BuiltIn).is_ok(), "{name}");
    }
}
