//! A store's model, population and speakers, each of which can change without those before it.

use std::fs;

use phonoprint_config::Config;
use phonoprint_error::ErrorKind;
use phonoprint_store::{ModelPlan, Store};
use phonoprint_systems::Plan;

use crate::{COSINE, Fixture, LLR, config, open, side, train_on, verify};

#[test]
fn a_population_is_fitted_again_without_the_models_training_data() {
    for (systems, has_cohort) in [(COSINE, true), (LLR, false)] {
        let first = Fixture::new(systems);
        first.enrol(100);
        let (plan, folder) = (ModelPlan::Keep(&first.store), first.path("second"));
        // The config's own system plays no part.
        let config = config("other = { stream = 's', model = 'tree' }");
        let trained = train_on(&config, plan, 30..44, Some(&first.store), &folder).unwrap();
        assert_eq!((&*trained.system, trained.speakers), ("x", 14));
        assert_eq!(trained.enrolled.unwrap().carried, ["100"]);

        let bytes = |name: &str| fs::read(first.path(name)).unwrap();
        assert!(bytes("store/model.bin") == bytes("second/model.bin"));
        assert!(bytes("store/population.bin") != bytes("second/population.bin"));
        let second = open(folder);
        let [before, after] =
            [&first.store, &second].map(|store| verify(store, 100, &side(100, 1)).unwrap());
        assert_eq!(before.score != after.score, has_cohort);
        assert!(before.llr != after.llr && after.llr > 0.0);
        assert!(verify(&second, 100, &side(101, 1)).unwrap().llr < after.llr);
        for fitted_on in [side(3, 0), side(33, 0)] {
            assert!(
                verify(&second, 100, &fitted_on)
                    .unwrap_err()
                    .message
                    .contains("background")
            );
        }
    }
}

#[test]
fn a_population_may_not_hold_what_the_model_was_fitted_on() {
    let first = Fixture::new(LLR);
    let plan = ModelPlan::Keep(&first.store);
    let error = train_on(&config(LLR), plan, 17..30, None, &first.path("second")).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Refused);
    assert!(error.message.contains("\"17-0\"") && !first.path("second").exists());
}

#[test]
fn a_population_must_be_read_as_the_model_was() {
    let first = Fixture::new(LLR);
    for (stream, cause) in [
        (
            "s = { text = '{side}', unit = 'phones', ignore = ['K'] }",
            "other settings",
        ),
        ("t = { text = '{side}', unit = 'phones' }", "a stream \"s\""),
    ] {
        let text = format!("streams.{stream}\nsystems.y.stream = '{}'", &stream[..1]);
        let (config, plan) = (
            Config::from_toml(&text, ".").unwrap(),
            ModelPlan::Keep(&first.store),
        );
        let error = train_on(&config, plan, 30..44, None, &first.path("second")).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
        assert!(!first.path("second").exists());
    }
}

#[test]
fn enrolling_changes_neither_the_model_nor_the_population() {
    let fixture = Fixture::new(COSINE);
    let read = || {
        ["store/model.bin", "store/population.bin"]
            .map(|name| fs::read(fixture.path(name)).unwrap())
    };
    let before = read();
    fixture.enrol(100);
    assert!(before == read());
    assert_eq!(fixture.store.list().unwrap().speakers.len(), 1);
}

#[test]
fn the_layers_of_two_stores_do_not_mix() {
    let (one, other) = (Fixture::new(COSINE), Fixture::new(LLR));
    other.enrol(100);
    fs::rename(other.path("store/speakers"), one.path("store/speakers")).unwrap();
    assert!(
        verify(&one.store, 100, &side(100, 1))
            .unwrap_err()
            .message
            .contains("another store")
    );
    fs::copy(other.path("store/model.bin"), one.path("store/model.bin")).unwrap();
    let error = Store::open(one.path("store")).err().unwrap();
    assert_eq!(error.path, Some(one.path("store/model.bin")));
    assert!(error.message.contains("another store's"));
}

#[test]
fn a_condition_that_leaves_a_stream_clean_is_refused_before_any_work() {
    let streams = "[streams]
        a = { audio = '{side}.wav', features = 'cepstral' }
        v = { vectors = 'vectors.ark' }
        l = { lattices = '{side}.slf' }
        w = { text = '{side}.txt', tokens = 'words' }\n";
    let of = |parts: [&str; 2], keys: &str| {
        let [one, other] = parts;
        format!(
            "[systems]\np.stream = '{one}'\nq.stream = '{other}'\nx = {{ fuse = ['p', 'q'], {keys} }}\n"
        )
    };
    let files = "[conditions.phone]\nfiles = 'phone/{side}.slf'\nstream = 'l'";
    for (systems, clean) in [
        (of(["a", "v"], "simulate = true"), Some("v")),
        (of(["a", "l"], "simulate = true"), Some("l")),
        (of(["l", "v"], "simulate = false") + files, Some("v")),
        (of(["a", "v"], "simulate = false"), None),
        (of(["a", "w"], "simulate = true"), None),
        (of(["l", "w"], "simulate = false") + files, None),
    ] {
        let config = Config::from_toml(&(streams.to_owned() + &systems), ".").unwrap();
        let plan = Plan::new(&config, config.system(Some("x")).unwrap());
        let folder = tempfile::tempdir().unwrap();
        // The sides are no recordings, so a plan that is let through fails on those.
        let error = train_on(
            &config,
            ModelPlan::Fit(&plan),
            0..4,
            None,
            &folder.path().join("new"),
        )
        .unwrap_err();
        let named = error
            .message
            .split_once("cannot change stream \"")
            .map(|(_, rest)| &rest[..1]);
        assert_eq!(named, clean, "{systems}: {error}");
    }
}
