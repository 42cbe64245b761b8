//! The library, as another program calls it.

use phonoprint::{
    Argument, Cache, Cancellation, Config, Costs, ErrorKind, Material, Store, Training, Workspace,
};

use crate::corpus::corpus;
use crate::scratch::{Scratch, number};

const SYSTEM: &str = "x = { stream = 'heard' }";

/// A store that the library trained on fold 2, with `s0` enrolled on one side.
fn trained(scratch: &Scratch, workspace: &Workspace) -> Store {
    let config = Config::read(scratch.path("e.toml")).unwrap();
    let training = Training {
        exclude_fold: Some("1"),
        ..Training::default()
    };
    phonoprint::train(&config, training, scratch.path("store"), workspace).unwrap();
    let mut store = Store::open(scratch.path("store")).unwrap();
    store.state_same_conditions();
    let material = Material::from_path(scratch.path("heard/s0-0.ctm"));
    store.enrol("s0", Some("f"), &material, workspace).unwrap();
    store
}

#[test]
fn a_run_returns_what_the_command_writes_and_writes_nothing() {
    let scratch = corpus(SYSTEM);
    let before = scratch.shell("find . | sort");
    let config = Config::from_toml(&scratch.read("e.toml"), scratch.path("")).unwrap();
    let outcome = phonoprint::run(&config, &Workspace::default()).unwrap();
    assert_eq!(scratch.shell("find . | sort"), before);

    assert!(scratch.run("run e.toml --out out").contains("cosine"));
    let written = scratch.result("out", "x", 2);
    assert_eq!(
        [&written["model"], &written["recipe"]],
        ["cosine", "default"]
    );
    assert_eq!(
        serde_json::to_value(outcome.results().last()).unwrap(),
        written
    );
    let scores = outcome
        .scores()
        .map(Result::unwrap)
        .filter(|row| row.enrol_sides == 2);
    let scores = scores.map(|row| ((row.model.to_string(), row.side.into()), row.score));
    assert_eq!(scratch.scores("out/scores/x.2.tsv"), scores.collect());
}

#[test]
fn material_from_memory_gives_the_commands_verdict() {
    let (scratch, workspace) = (corpus(SYSTEM), Workspace::default());
    let store = trained(&scratch, &workspace);
    let expected = number(&scratch.json("verify store s0 heard/s0-1.ctm")["score"]);
    let text = scratch.read("heard/s0-1.ctm");
    let (first, second) = text.split_at(text.find("u2").unwrap());
    for material in [
        Material::from_text(&text),
        Material::from_bytes("call.ctm", text.as_bytes()).in_stream("heard"),
        Material::from_text(first).and(Material::from_text(second)),
    ] {
        let verdict = store.verify("s0", &material, Costs::default(), &workspace);
        assert_eq!(verdict.unwrap().score, expected);
    }
}

#[cfg(unix)]
#[test]
fn samples_from_memory_give_what_their_file_gives() {
    let scratch = Scratch::new();
    let sound = |speaker: usize, take: usize| -> Vec<f32> {
        let sample = |at: usize| {
            let pitch = 0.04 + 0.002 * speaker as f32 + 0.001 * (at / 800 % (3 + take)) as f32;
            let harmonics = (1..20).map(|n| (at as f32 * pitch * n as f32).sin() / n as f32);
            let loudness = if at / 4000 % 3 == 2 { 0.001 } else { 0.3 };
            loudness * harmonics.sum::<f32>()
        };
        (0..48_000).map(sample).collect()
    };
    let mut manifest = String::from("side\tspeaker\n");
    for (speaker, take) in (0..9).flat_map(|speaker| (0..3).map(move |take| (speaker, take))) {
        let wav = phonoprint_audio::float_wav(&sound(speaker, take), 16_000);
        scratch.write(&format!("{speaker}-{take}.wav"), wav);
        if speaker != 4 {
            manifest += &format!("{speaker}-{take}\t{speaker}\n");
        }
    }
    scratch.write("manifest.tsv", manifest);
    let config = "streams.s = { audio = '{side}.wav', features = 'cepstral' }
                  systems.x = { stream = 's', components = 4 }";
    scratch.write("e.toml", config);
    scratch.run("train e.toml --out store");
    let expected = scratch.json("compare store --known 4-0.wav --questioned 4-1.wav");
    let [known, questioned] = [0, 1].map(|take| Material::from_samples(&sound(4, take), 16_000));
    let mut store = Store::open(scratch.path("store")).unwrap();
    store.state_same_conditions();
    let verdict = store.compare(
        &[known],
        None,
        &questioned,
        Costs::default(),
        &Workspace::default(),
    );
    assert_eq!(verdict.unwrap().score, number(&expected["score"]));
}

#[test]
fn a_long_lived_store_and_workspace_follow_the_disk() {
    let scratch = corpus(SYSTEM);
    let workspace = Workspace::default().with_cache(Cache::at(scratch.path("cache")));
    let store = trained(&scratch, &workspace);
    let case = Material::from_path(scratch.path("case.ctm"));
    for side in ["s0-1", "s4-1"] {
        scratch.write("case.ctm", scratch.read(&format!("heard/{side}.ctm")));
        let expected = scratch.json(&format!("verify store s0 heard/{side}.ctm --no-cache"));
        let verdict = store.verify("s0", &case, Costs::default(), &workspace);
        assert_eq!(verdict.unwrap().score, number(&expected["score"]));
    }
    scratch.run("enrol store s2 heard/s2-0.ctm");
    assert_eq!(store.list().unwrap().speakers.len(), 2);

    std::fs::remove_dir_all(scratch.path("store")).unwrap();
    scratch.run("train e.toml --exclude-fold 1 --out store --set systems.x.ridge=1");
    let error = store.enrol("s4", None, &case, &workspace).unwrap_err();
    assert!(error.message.contains("open it again"), "{error}");
    assert_eq!(scratch.json("list store"), serde_json::json!([]));
}

#[test]
fn errors_have_a_kind_and_name_no_flag() {
    let (scratch, workspace) = (corpus(SYSTEM), Workspace::default());
    let store = trained(&scratch, &workspace);
    let verify = |name, material| {
        store
            .verify(name, &material, Costs::default(), &workspace)
            .unwrap_err()
    };
    let file = |name| Material::from_path(scratch.path(name));
    let two_channels = Material::from_text("call A 0 1 a\ncall B 1 1 e\n");
    let config = Config::read(scratch.path("e.toml")).unwrap();
    let again = phonoprint::train(
        &config,
        Training::default(),
        scratch.path("store"),
        &workspace,
    );
    for (error, kind, argument) in [
        (
            verify("s9", file("heard/s0-1.ctm")),
            ErrorKind::Request,
            None,
        ),
        (verify("s0", file("absent.ctm")), ErrorKind::Missing, None),
        (
            verify("s0", file("heard/s1-0.ctm")),
            ErrorKind::Refused,
            None,
        ),
        (
            verify("s0", two_channels),
            ErrorKind::BadFile,
            Some(Argument::Channel),
        ),
        (again.unwrap_err(), ErrorKind::Output, Some(Argument::Out)),
        (
            config.system(Some("y")).unwrap_err(),
            ErrorKind::Config,
            Some(Argument::System),
        ),
        (
            Store::open(scratch.path("text")).err().unwrap(),
            ErrorKind::Store,
            None,
        ),
    ] {
        assert_eq!((error.kind, error.argument), (kind, argument), "{error}");
        assert!(!error.message.contains("--"), "{error}");
    }
    scratch.fails("train e.toml --out store", &["hint: --out"]);
}

#[test]
fn cancelled_training_leaves_no_store() {
    let scratch = corpus(SYSTEM);
    let cancellation = Cancellation::default();
    let workspace = Workspace::default().with_cancellation(cancellation.clone());
    let workspace = workspace.with_progress(move |progress| {
        if progress.task.contains("fitting") {
            cancellation.cancel();
        }
    });
    let config = Config::read(scratch.path("e.toml")).unwrap();
    let trained = phonoprint::train(
        &config,
        Training::default(),
        scratch.path("store"),
        &workspace,
    );
    assert_eq!(trained.unwrap_err().kind, ErrorKind::Cancelled);
    assert!(!scratch.path("store").exists());
}
