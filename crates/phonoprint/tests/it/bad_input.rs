//! Each fault is named with its place and a remedy, and nothing is lost.

use crate::corpus::corpus;
use crate::scratch::Scratch;

const SYSTEM: &str = "x = { stream = 'lattice', model = 'svm' }";

#[test]
fn faults_in_a_config() {
    let scratch = corpus("\n[systems.x]\nstream = 'lattice'\nscalng = 'rank'\n");
    scratch.fails(
        "run e.toml",
        &["e.toml:15", "`systems.x.scalng`", "`scaling`"],
    );
    let scratch = corpus(SYSTEM);
    for (set, parts) in [
        ("systems.x.scaling=tflr", ["--set", "\"tfllr\""]),
        ("systems.x.c=-1", ["above 0", "-1"]),
        ("systems.x.alpha=0.5", ["alpha", "no effect"]),
        ("systems.x.stream=latice", ["latice", "\"lattice\""]),
        ("systems.y.fuse=['y']", ["systems.y", "loop"]),
        ("systems.'../y'.stream=text", ["../y", "slash"]),
        ("streams.lattice.lattices={sidee}.slf", ["sidee", "`side`"]),
        (
            "protocol.enrol_sides=4",
            ["no target trials", "enrol_sides"],
        ),
        ("corpus.root=nowhere", ["nowhere", "corpus.root"]),
    ] {
        scratch.fails(&format!("check e.toml --set {set}"), &parts);
    }
    scratch.write(
        "manifest.tsv",
        scratch.read("manifest.tsv").replace("s0-1\t1", "s0-1\t2"),
    );
    scratch.fails("run e.toml", &["manifest.tsv:3", "fold"]);
}

#[test]
fn missing_files_are_reported_together_before_any_work() {
    let scratch = corpus(SYSTEM);
    ["lattice/s0-0.slf", "lattice/s23-3.slf"]
        .iter()
        .for_each(|name| std::fs::remove_file(scratch.path(name)).unwrap());
    scratch.fails(
        "run e.toml",
        &["2 files", "s0-0.slf", "s23-3.slf", "line 97"],
    );
    assert!(!scratch.path("cache").exists());
}

#[test]
fn one_bad_lattice_stops_the_run_or_is_listed() {
    let scratch = corpus(SYSTEM);
    scratch.run("run e.toml --out out");
    let (before, whole) = (
        scratch.read("out/metrics.json"),
        scratch.read("lattice/s5-1.slf"),
    );
    for (content, cause) in [
        ("", "empty"),
        (&whole[..whole.find("J=70").unwrap()], "truncated"),
        (&whole.replacen("N=41", "N=40", 1), "N="),
        (
            "N=3 L=3\nJ=0 S=0 E=1 W=a\nJ=1 S=1 E=1 W=a\nJ=2 S=1 E=2 W=a\n",
            "cyclic",
        ),
        ("N=4000000000 L=1\nJ=0 S=0 E=1 W=a\n", "limit"),
        (
            "N=2 L=1\nJ=0 S=0 E=1 W=!NULL\n",
            "side \"s5-1\" has no speech",
        ),
    ] {
        scratch.write("lattice/s5-1.slf", content);
        scratch.fails("run e.toml --out out", &["s5-1.slf", cause]);
        assert_eq!(scratch.read("out/metrics.json"), before);
        scratch.run("run e.toml --out skipped --skip-bad-files");
        assert!(
            scratch.read("skipped/metrics.json").contains("s5-1")
                && !scratch.read("skipped/scores/x.1.tsv").contains("s5-1")
        );
    }
}

#[test]
fn unusable_scores() {
    let scratch = Scratch::new();
    for (content, parts) in [
        ("", ["scores", "no trials"]),
        ("m a 1 target\nm b 2 target\n", ["scores", "non-target"]),
        ("m a 1 target\nm b nan nontarget\n", ["scores:2", "nan"]),
    ] {
        scratch.write("scores", content);
        scratch.fails("eval scores", &parts);
    }
}

#[test]
fn a_run_leaves_other_peoples_files_alone() {
    let scratch = corpus(SYSTEM);
    scratch.write("out/report.html", "mine");
    scratch.fails(
        "run e.toml --out out",
        &["report.html", "not be overwritten"],
    );
    assert_eq!(scratch.read("out/report.html"), "mine");
    scratch.run("run e.toml --out run");
    scratch.fails(
        "eval run/scores/x.1.tsv --out run",
        &["part of a run's result"],
    );
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_a_full_disk_and_an_interrupt() {
    let scratch = corpus(SYSTEM);
    let piped = "set -o pipefail; phonoprint count --quiet --order 5 lattice/s0-*.slf 2> log | head -n 1; test ! -s log";
    assert_eq!(scratch.shell(piped).lines().count(), 1);

    scratch.run("run e.toml --out out");
    let snapshot = "cd out; find . -type f | sort | xargs cksum";
    let before = scratch.shell(snapshot);
    // A limit on the size of files makes writes fail as on a full disk.
    for (kilobytes, problem) in [(20, "cannot keep scores"), (50, "cannot write")] {
        let run = "! phonoprint run e.toml --out out --set systems.x.c=1 2>&1";
        let message = scratch.shell(&format!("trap '' XFSZ; ulimit -f {kilobytes}; {run}"));
        assert!(message.contains(problem), "{message}");
        assert_eq!(scratch.shell(snapshot), before);
    }

    scratch.shell("mv lattice/s9-0.slf kept; mkfifo lattice/s9-0.slf");
    let mut run = scratch
        .command("run e.toml --out out --set systems.x.c=1")
        .spawn()
        .unwrap();
    let _reached = std::fs::File::create(scratch.path("lattice/s9-0.slf")).unwrap();
    scratch.shell(&format!("kill -TERM {}", run.id()));
    assert!(!run.wait().unwrap().success());
    assert_eq!(scratch.shell(snapshot), before);
}

#[cfg(target_os = "linux")]
#[test]
fn input_past_the_limits_is_refused_under_a_memory_cap() {
    let scratch = Scratch::new();
    let links: String = (0..8000)
        .map(|link| {
            format!(
                "J={link} S={} E={} W=p{}\n",
                link / 40,
                link / 40 + 1,
                link % 40
            )
        })
        .collect();
    scratch.write("dense.slf", format!("N=201 L=8000\n{links}"));
    scratch.shell("(echo VERSION=1.0; head -c 20000000 /dev/zero | tr '\\0' ' ') | gzip > part; for i in $(seq 200); do cat part; done > bomb.gz");
    for arguments in ["--order 12 dense.slf", "--order 13 dense.slf", "bomb.gz"] {
        let message = scratch.shell(&format!(
            "ulimit -v 2000000; phonoprint count --threads 2 {arguments} 2>&1 || test $? = 1"
        ));
        assert!(
            message.starts_with("error:") && (message.contains("limit") || message.contains("12")),
            "{arguments}: {message}"
        );
    }
}

#[test]
fn a_side_with_anothers_material_is_named() {
    let scratch = corpus("x = { stream = 'heard', alpha = 0.5 }");
    scratch.write("heard/s0-1.ctm", scratch.read("heard/s0-0.ctm"));
    assert!(
        scratch
            .run("run e.toml --out out")
            .contains("such as \"s0-1\", repeat material")
    );
    scratch.write("heard/s0-1.ctm", "s3-0 1 0.0 0.1 a\n");
    scratch.fails(
        "run e.toml --out out",
        &["s0-1.ctm", "holds utterance \"s3-0\""],
    );
}
