//! A store survives kills, rivals, full disks and damage.

use std::process::{Output, Stdio};
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::corpus::write_side;
use crate::scratch::Scratch;
use crate::store::store;

fn sides(scratch: &Scratch, speaker: &str) -> u64 {
    let listed = scratch.json("list store");
    listed
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["speaker"] == speaker)
        .map_or(0, |row| row["sides"].as_u64().unwrap())
}

#[test]
fn two_hundred_kills_lose_nothing() {
    let scratch = store();
    let mut random = StdRng::seed_from_u64(1);
    let start = Instant::now();
    scratch.run("enrol store timed heard/s2-0.ctm");
    let mut window = start.elapsed();
    let (mut kills, mut round, mut known) = (0, 0, [0; 8]);
    while kills < 200 {
        round += 1;
        write_side(&scratch, "new", 0, 5000 + round as u64);
        let speaker = format!("k{}", round % 8);
        let mut enrol = scratch
            .command(&format!("enrol store {speaker} heard/new.ctm"))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        std::thread::sleep(window.mul_f64(random.random_range(0.3..1.2)));
        enrol.kill().unwrap();
        let Output { status, stderr, .. } = enrol.wait_with_output().unwrap();
        // Among hundreds of random sides, one may be unlike the small background.
        let is_refused = String::from_utf8_lossy(&stderr).contains("occur in other proportions");
        assert!(is_refused || status.code().filter(|_| cfg!(unix)) != Some(1));
        // The window follows the time that an enrolment takes, so kills keep falling near its write.
        window = window.mul_f64(if status.success() { 0.9 } else { 1.03 });
        kills += usize::from(!status.success() && !is_refused);

        let (before, now) = (known[round % 8], sides(&scratch, &speaker));
        assert!(
            now == before + 1 || (now == before && !status.success()),
            "round {round}: {before} became {now}"
        );
        known[round % 8] = now;
    }
    assert!(
        (0..8).all(|index| sides(&scratch, &format!("k{index}")) == known[index])
            && known.iter().sum::<u64>() > 0
    );
    scratch.run("verify store s0 heard/s0-2.ctm");
}

#[test]
fn enrolments_at_once_all_land() {
    let scratch = store();
    let start = |index: usize| {
        scratch
            .command(&format!(
                "enrol store many heard/s{}-{}.ctm",
                2 + index / 4 * 2,
                index % 4
            ))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let rivals: Vec<_> = (0..12).map(start).collect();
    assert!(
        rivals
            .into_iter()
            .all(|mut rival| rival.wait().unwrap().success())
    );
    assert_eq!(sides(&scratch, "many"), 12);
}

#[cfg(unix)]
#[test]
fn a_full_disk_keeps_the_earlier_sides() {
    let scratch = store();
    scratch
        .shell("trap '' XFSZ; ulimit -f 1; ! phonoprint enrol store s0 heard/s0-2.ctm --no-cache");
    assert_eq!(sides(&scratch, "s0"), 2);
}

#[test]
fn damaged_and_newer_stores_are_named() {
    let scratch = store();
    let speaker = std::fs::read_dir(scratch.path("store/speakers"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    for path in [
        scratch.path("store/population.bin"),
        scratch.path("store/store.json"),
        speaker,
    ] {
        let whole = std::fs::read(&path).unwrap();
        let mut flipped = whole.clone();
        flipped[15] ^= 1;
        for damaged in [&flipped[..], &whole[..whole.len() / 2], &[]] {
            std::fs::write(&path, damaged).unwrap();
            scratch.fails(
                "verify store s0 heard/s0-2.ctm",
                &["damaged", path.file_name().unwrap().to_str().unwrap()],
            );
        }
        std::fs::write(&path, whole).unwrap();
    }
    scratch.write(
        "store/store.json",
        scratch
            .read("store/store.json")
            .replace("\"version\": 3", "\"version\": 4"),
    );
    scratch.fails("list store", &["newer", "upgrade"]);
}
