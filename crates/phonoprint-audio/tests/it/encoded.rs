//! Files written by other programs.

use std::fs;
use std::process::Command;

use phonoprint_audio::{Clip, Decoders, Problem};

use crate::fixtures::*;

const SECONDS: usize = 20;

/// Encodes the test signal with a command in which `IN` and `OUT` stand for the files.
fn encode(folder: &Folder, command: &str, name: &str) -> Clip {
    let source = folder
        .clip("source.wav", &wav(16_000, &tones(16_000, SECONDS as f64)))
        .file
        .path()
        .to_owned();
    let words: Vec<_> = command
        .split(' ')
        .map(|word| match word {
            "IN" => source.clone(),
            "OUT" => folder.path(name),
            word => word.into(),
        })
        .collect();
    assert!(
        Command::new(&words[0])
            .args(&words[1..])
            .output()
            .unwrap()
            .status
            .success()
    );
    Clip::new(folder.path(name))
}

#[test]
#[ignore = "needs sox"]
fn lossless_formats_are_bit_identical() {
    let folder = Folder::new();
    for (command, name) in [
        ("sox IN OUT", "a.flac"),
        ("sox IN -b 24 -c 2 OUT", "b.flac"),
        ("sox IN -B OUT", "a.sph"),
        ("sox IN -b 24 -c 3 OUT", "a.wav"),
        ("sox IN -e float OUT", "b.wav"),
    ] {
        let digest = encode(&folder, command, name).digest().unwrap();
        assert_eq!(
            digest,
            Clip::new(folder.path("source.wav")).digest().unwrap(),
            "{command}"
        );
    }
}

#[test]
#[ignore = "needs sox and lame"]
fn compressed_formats_keep_time_and_seek_exactly() {
    let folder = Folder::new();
    // Without its length tag, an MP3 keeps the encoder's and decoder's delay.
    for (command, name, delay) in [
        ("sox IN OUT", "a.flac", 0),
        ("sox IN -c 2 OUT", "a.ogg", 0),
        ("lame -b 64 --add-id3v2 --tt title IN OUT", "a.mp3", 0),
        ("lame -V 4 -t IN OUT", "untagged.mp3", 1_105),
    ] {
        let whole = encode(&folder, command, name);
        let samples = read(&whole, 16_000);
        assert!(
            delay > 0 || samples.len() == SECONDS * 16_000,
            "{name}: {}",
            samples.len()
        );
        let errors = (0..SECONDS * 16_000)
            .map(|n| f64::from(samples[n + delay]) - signal(n as f64 / 16_000.0));
        let power = errors.map(|error| error * error).sum::<f64>() / samples.len() as f64;
        assert!(power < 5e-4, "{name}: {power}");

        let spans = vec![
            span(4.1, 4.3),
            span(4.5, 5.0),
            span(13.0, 14.0),
            span(19.9, 20.0),
        ];
        let clip = Clip {
            spans: Some(spans),
            ..whole.clone()
        };
        let expected = [
            65_600..68_800,
            72_000..80_000,
            208_000..224_000,
            318_400..320_000,
        ];
        assert!(
            read(&clip, 16_000) == expected.map(|range| &samples[range]).concat(),
            "{name}"
        );
        let late = Clip {
            spans: Some(vec![span(60.0, 61.0)]),
            ..whole
        };
        assert!(matches!(problem(&late), Problem::PastEnd { .. }), "{name}");
    }
}

#[test]
#[ignore = "needs sox and lame"]
fn truncated_holed_and_joined_files_are_never_read_in_part() {
    let folder = Folder::new();
    for (command, name) in [
        ("sox IN OUT", "a.flac"),
        ("sox IN OUT", "a.ogg"),
        ("lame -b 64 IN OUT", "a.mp3"),
    ] {
        let bytes = fs::read(encode(&folder, command, name).file.path()).unwrap();
        let middle = bytes.len() / 2;
        let mut holed = bytes.clone();
        holed[middle..middle + 2_000].fill(0);
        for (fault, bad) in [("cut", &bytes[..middle]), ("holed", &holed)] {
            let found = problem(&folder.clip(&format!("{fault}-{name}"), bad));
            assert!(
                matches!(found, Problem::Truncated { .. } | Problem::Damaged(_)),
                "{fault} {name}: {found}"
            );
        }
        assert!(
            name == "a.flac"
                || folder
                    .clip("joined", &bytes.repeat(2))
                    .digest_with(Decoders::BuiltIn)
                    .is_err(),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs sox"]
fn an_ogg_files_samples_do_not_depend_on_the_file_read_before_it() {
    let folder = Folder::new();
    let clips = [
        ("sox IN OUT", "a.ogg"),
        ("sox IN OUT reverse trim 0 3", "b.ogg"),
        ("sox IN -C 8 OUT trim 0 3", "c.ogg"),
    ]
    .map(|(command, name)| encode(&folder, command, name));
    for clip in [0, 1, 1, 0, 2, 0].map(|index| &clips[index]) {
        let fresh = clip.clone();
        let on_a_new_thread = std::thread::spawn(move || fresh.digest().unwrap());
        assert_eq!(clip.digest().unwrap(), on_a_new_thread.join().unwrap());
    }
}
