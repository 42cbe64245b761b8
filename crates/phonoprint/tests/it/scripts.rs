//! What a script relies on: exit statuses, long lists, private files, and files that change under it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Once};

use phonoprint::{Cache, CacheLimit, Config, ErrorKind, Material, ReportOptions, Store, Workspace};
use phonoprint_extract::CacheKind;

use crate::corpus::{corpus, write_side};
use crate::scratch::{Scratch, assert_close};
use crate::store::store;

const WILLING: &str = "--p-target 0.999";
const UNWILLING: &str = "--p-target 0.00001";

fn status(scratch: &Scratch, arguments: &str) -> Option<i32> {
    scratch.command(arguments).output().unwrap().status.code()
}

fn is_private(scratch: &Scratch, name: &str) -> bool {
    scratch.path(name).metadata().unwrap().permissions().mode() & 0o077 == 0
}

#[test]
fn only_an_accepted_claim_ends_with_status_0() {
    let scratch = store();
    scratch.write("claims.csv", "speaker,file\ns0,heard/s0-3.ctm\n");
    for claim in [
        "s0 heard/s0-3.ctm",
        "s0 heard/s0-3.ctm --json",
        "--cases claims.csv",
    ] {
        for (costs, expected) in [(WILLING, 0), (UNWILLING, 3)] {
            let arguments = format!("verify store {claim} {costs}");
            assert_eq!(status(&scratch, &arguments), Some(expected), "{arguments}");
            // A reader that has gone away changes no decision.
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let ended = scratch.command(&arguments).stdout(writer).status().unwrap();
            assert_eq!(ended.code(), Some(expected), "{arguments}");
        }
    }
    assert_eq!(status(&scratch, "verify store s0 heard/s0-0.ctm"), Some(1));
}

#[test]
fn a_list_prints_each_row_when_it_is_done_and_can_be_run_again() {
    let scratch = store();
    let mut list = String::from("speaker,file\n");
    for side in 0..12 {
        write_side(&scratch, &format!("new-{side}"), 77, 5000 + side);
        list += &format!("new,heard/new-{side}.ctm\n");
    }
    scratch.write("list.csv", &list);
    // The command waits for ever at a pipe that nobody writes to.
    scratch.shell("mkfifo stuck");
    scratch.write(
        "stuck.csv",
        "speaker,file\nnew,heard/new-0.ctm\nnew,stuck\n",
    );
    for command in ["identify", "enrol"] {
        let mut command = scratch.command(&format!("{command} store --cases stuck.csv"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(
            lines
                .nth(1)
                .unwrap()
                .unwrap()
                .starts_with("heard/new-0.ctm\t")
        );
        child.kill().unwrap();
        child.wait().unwrap();
    }
    for _ in 0..2 {
        assert_eq!(
            scratch.run("enrol store --cases list.csv").lines().count(),
            13
        );
        assert!(scratch.run("list store").contains("new\t12\t"));
    }
    // The model is the one that enrolling them one at a time gives.
    let listed = scratch.json("verify store new heard/s0-3.ctm");
    scratch.run("remove store new");
    for side in 0..12 {
        scratch.run(&format!("enrol store new heard/new-{side}.ctm"));
    }
    assert_eq!(scratch.json("verify store new heard/s0-3.ctm"), listed);
    // Other speech under the same name, or the same under another, is no repeat of the list.
    scratch.write("copy.ctm", scratch.read("heard/new-1.ctm"));
    scratch.write("list.csv", "speaker,file\nnew,copy.ctm\n");
    scratch.fails("enrol store --cases list.csv", &["already enrolled"]);
}

#[test]
fn ten_times_the_sides_of_one_speaker_take_far_less_than_a_hundred_times_as_long() {
    let scratch = store();
    // Processor time depends little on what else is running.
    let seconds = |speaker: usize, sides: u64| {
        let mut list = String::from("speaker,file\n");
        for side in 0..sides {
            let name = format!("new{speaker}-{side}");
            write_side(&scratch, &name, speaker, 1000 * speaker as u64 + side);
            list += &format!("new{speaker},heard/{name}.ctm\n");
        }
        scratch.write("list.csv", list);
        let enrol = "phonoprint enrol store --cases list.csv --threads 1 > rows 2> log || :";
        let printed = scratch.shell(&format!("LC_ALL=C TIMEFORMAT=%U; {{ time {enrol}; }} 2>&1"));
        // A random side is now and then refused as unlike the background.
        let rows = scratch.read("rows");
        let enrolled = rows.matches(&format!("\tnew{speaker}\t")).count() as u64;
        assert!(enrolled * 10 >= sides * 9, "{rows}");
        printed.trim().parse::<f64>().unwrap()
    };
    let (few, many) = (seconds(77, 20), seconds(78, 200));
    assert!(many < 40.0 * few, "{few} s and {many} s");
}

#[test]
fn a_report_is_for_its_owner_alone_and_a_bad_path_is_found_before_the_work() {
    let scratch = store();
    let case = "compare store --known heard/s4-0.ctm --questioned heard/s4-1.ctm";
    scratch.write("case.html", "an earlier page that anyone may read");
    scratch.run(&format!("{case} --report case.html --textgrid grids"));
    let grid = fs::read_dir(scratch.path("grids"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    for name in ["case.html", "grids", grid.to_str().unwrap()] {
        assert!(is_private(&scratch, name), "{name}");
    }
    fs::create_dir(scratch.path("folder.html")).unwrap();
    // The store is absent, so these fail on their path only if that is tried first.
    let case = case.replace("store", "absent");
    for option in [
        "--report no/case.html",
        "--report folder.html",
        "--textgrid case.html/grids",
    ] {
        scratch.fails(&format!("{case} {option}"), &["cannot write"]);
    }
    scratch.fails("validate absent --report no/page.html", &["cannot write"]);
}

/// A workspace that calls `change` once, when `task` starts for the `nth` time.
fn changing(task: &'static str, nth: u64, change: impl Fn() + Send + Sync + 'static) -> Workspace {
    let (starts, once) = (AtomicU64::new(0), Once::new());
    Workspace::default().with_progress(move |progress| {
        let is_start = progress.task.starts_with(task) && progress.done == 0;
        if is_start && starts.fetch_add(1, Ordering::Relaxed) + 1 == nth {
            once.call_once(&change);
        }
    })
}

#[test]
fn a_report_stops_if_a_file_changes_between_its_score_and_its_digest() {
    let scratch = store();
    let (known, other) = (
        scratch.path("heard/s4-0.ctm"),
        scratch.path("heard/s8-0.ctm"),
    );
    let sides = [&known, &scratch.path("heard/s4-1.ctm")].map(Material::from_path);
    // The known file is read first, and replaced while the questioned one is.
    let workspace = changing("reading", 2, move || drop(fs::copy(&other, &known)));
    let mut store = Store::open(scratch.path("store")).unwrap();
    store.state_same_conditions();
    let report = store.report(
        &sides[..1],
        None,
        &sides[1],
        &ReportOptions::default(),
        &workspace,
    );
    let error = report.unwrap_err();
    assert!(
        error.kind == ErrorKind::Changed && error.message.contains("s4-0.ctm"),
        "{error}"
    );
}

#[test]
fn nothing_is_cached_of_a_file_that_changed_after_its_digest_was_taken() {
    let scratch = corpus("");
    let streams = "[streams]\na = { ctm = 'heard/{side}.ctm' }\nb = { ctm = 'heard/{side}.ctm', ignore = ['k'] }";
    let systems =
        "[systems]\na = { stream = 'a', model = 'llr' }\nb = { stream = 'b', model = 'llr' }";
    scratch.write(
        "e.toml",
        format!("[corpus]\nbad_files = 'skip'\n[protocol]\nenrol_sides = 1\n{streams}\n{systems}"),
    );
    let (file, other) = (
        scratch.path("heard/s4-0.ctm"),
        scratch.path("heard/s8-0.ctm"),
    );
    let intact = fs::read(&file).unwrap();
    let workspace = changing("reading", 2, move || drop(fs::copy(&other, &file)));
    let workspace = workspace.with_cache(Cache::at(scratch.path("cache")));
    let config = Config::read(scratch.path("e.toml")).unwrap();
    let error = phonoprint::run(&config, &workspace).err().unwrap();
    assert_eq!(error.kind, ErrorKind::Changed, "{error}");

    scratch.write("heard/s4-0.ctm", intact);
    scratch.run("run e.toml --out cached");
    scratch.run("run e.toml --out fresh --no-cache");
    let [cached, fresh] =
        ["cached", "fresh"].map(|out| scratch.scores(&format!("{out}/scores/b.1.tsv")));
    assert_close(&cached, &fresh, 0.0, "after a change");
}

#[test]
fn the_cache_keeps_to_its_limit_during_a_run_and_makes_room_for_the_next() {
    const LIMIT: u64 = 30_000;
    let scratch = corpus("x = { stream = 'heard' }");
    let cache = Cache::at(scratch.path("cache"));
    assert_eq!(cache.limit().bytes, 5_000_000_000);
    let cache = cache.with_limit(CacheLimit { bytes: LIMIT });
    let most = Arc::new(AtomicU64::new(0));
    let (watched, seen) = (cache.clone(), most.clone());
    let workspace = Workspace::default()
        .with_cache(cache.clone())
        .with_progress(move |_| {
            // Writers wait for this lock, so that no entry is counted beside the one that replaces it.
            let size = fs::File::open(watched.folder().join("size"));
            size.iter().for_each(|file| file.lock().unwrap());
            seen.fetch_max(
                watched.usage(CacheKind::Extracted).unwrap().bytes,
                Ordering::Relaxed,
            );
        });
    let mut listings = Vec::new();
    for stream in ["heard", "aligned"] {
        let choice = format!("systems.x.stream={stream}");
        let config = Config::read_with(scratch.path("e.toml"), &[&choice]).unwrap();
        phonoprint::run(&config, &workspace).unwrap();
        listings.push(scratch.shell("find cache/extracted -type f | sort"));
    }
    assert!((LIMIT / 2..=LIMIT).contains(&most.load(Ordering::Relaxed)));
    assert_ne!(listings[0], listings[1]);
}

#[test]
fn check_finds_what_is_wrong_with_a_condition() {
    let scratch = corpus("");
    let config = |stream: &str, condition: &str| {
        let text = format!(
            "[protocol]\nenrol_sides = 1\n[streams.s]\n{stream}\n[systems.s]\nstream = 's'\n{condition}"
        );
        scratch.write("c.toml", text);
    };
    let timed = "ctm = 'heard/{side}.ctm'";
    config(timed, "[conditions.other]\nfiles = 'aligned/{side}.ctm'");
    scratch.run("check c.toml");
    scratch.write("aligned/s3-1.ctm", "u0 1 0.0 oops a\n");
    scratch.fails(
        "check c.toml",
        &["condition \"other\"", "aligned/s3-1.ctm:1"],
    );
    config(timed, "[conditions.other]\nfiles = 'absent/{side}.ctm'");
    scratch.fails("check c.toml", &["condition \"other\"", "absent/"]);
    config(timed, "[conditions.Original]\nfiles = 'text/{side}.txt'");
    scratch.fails("check c.toml", &["already"]);
    let with_audio =
        format!("{timed}\n[streams.unread]\naudio = 'absent/{{side}}.wav'\nfeatures = 'cepstral'");
    config(
        &with_audio,
        "[conditions.other]\ncommand = ['no-such-program', '{audio}']",
    );
    scratch.fails("check c.toml", &["condition \"other\"", "no-such-program"]);
    config(&with_audio, "[conditions.other]\nlike = 'absent.wav'");
    scratch.fails("check c.toml", &["condition \"other\"", "absent.wav"]);
}
