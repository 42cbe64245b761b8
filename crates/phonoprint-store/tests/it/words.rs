//! Stores of words: a shared topic, and another genre.

use eval_metrics::Costs;
use phonoprint_config::Config;
use phonoprint_corpus::Argument;
use phonoprint_error::Result;
use phonoprint_extract::Workspace;
use phonoprint_store::{Background, Material, ModelPlan, Reference, Store, Verdict, train};
use phonoprint_systems::Plan;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use tempfile::TempDir;

use crate::background;

const COMMON_WORDS: u64 = 60;
/// So many places down the list are the words that this genre uses most.
const OTHER_GENRE: u64 = 6;
const TOPICS: u64 = 16;
const WORDS_OF_A_TOPIC: u64 = 25;

fn word(number: u64) -> String {
    let letter = |at: u64| char::from(b'a' + (at % 26) as u8);
    String::from_iter(['z', 'o', letter(number / 26), letter(number), ' '])
}

/// Common words that follow the speaker's taste and their `genre`, and a quarter of words on a `topic`.
fn text(speaker: u64, take: u64, topic: u64, genre: u64) -> String {
    let random = &mut StdRng::seed_from_u64(speaker);
    let taste = |number: u64| {
        (
            (number + genre) % COMMON_WORDS,
            random.random_range(1.0..4.0) / (5 + number) as f64,
        )
    };
    let tastes = Vec::from_iter((0..COMMON_WORDS).map(taste));
    let random = &mut StdRng::seed_from_u64(1000 * (speaker + 1) + take);
    let next = |at: usize| match at % 4 {
        0 => {
            COMMON_WORDS
                + topic % TOPICS * WORDS_OF_A_TOPIC
                + random.random_range(0..WORDS_OF_A_TOPIC)
        }
        _ => tastes.choose_weighted(random, |taste| taste.1).unwrap().0,
    };
    (0..800).map(next).map(word).collect()
}

/// A store whose stream has these keys, and whose speakers have a new topic each time.
fn store(stream: &str, system: &str) -> (Store, TempDir) {
    let keys = format!(
        "streams.s = {{ text = '{{side}}', {stream} }}\nsystems.x = {{ stream = 's', {system} }}"
    );
    let (config, folder) = (
        Config::from_toml(&keys, ".").unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let background = Background {
        sides: &background(&config, 0..45, |speaker, take| {
            text(speaker, take, 7 * speaker + 3 * take, 0)
        }),
        enrol_sides: &[1],
        other_files: &[],
    };
    let plan = Plan::all(&config).remove(0);
    train(
        &config,
        ModelPlan::Fit(&plan),
        &background,
        None,
        folder.path(),
        &Workspace::default(),
    )
    .unwrap();
    (Store::open(folder.path()).unwrap(), folder)
}

fn compare(store: &Store, known: &str, questioned: &str) -> Result<Verdict> {
    let [known, questioned] = [known, questioned].map(Material::from_text);
    store.compare(
        &[known],
        None,
        &questioned,
        Costs::default(),
        &Workspace::default(),
    )
}

#[test]
fn strangers_on_one_topic_are_no_likelier_however_the_system_is_spelled() {
    let systems = [
        ("tokens = 'words'", "model = 'svm', orders = [1]"),
        (
            "tokens = 'words'",
            "model = 'llr', orders = [1], alpha = 0.5",
        ),
        ("unit = 'phones'", "model = 'cosine', orders = [1]"),
    ];
    for (stream, system) in systems {
        let (store, _folder) = store(stream, system);
        // The mean score and log ratio of speakers who are so far apart, on topics that are so far apart.
        let means = |speakers: u64, topics: u64| {
            let verdict = |at: u64| {
                compare(
                    &store,
                    &text(100 + at, 0, at, 0),
                    &text(100 + at + speakers, 1, at + topics, 0),
                )
            };
            let verdicts = Vec::from_iter((0..12).flat_map(verdict));
            assert!(verdicts.len() >= 10);
            let mean = |of: fn(&Verdict) -> f64| {
                verdicts.iter().map(of).sum::<f64>() / verdicts.len() as f64
            };
            (mean(|own| own.score), mean(|own| own.llr))
        };
        let (same, on_one_topic, on_two) = (means(0, 1), means(1, 0), means(1, 1));
        assert!(
            on_one_topic.0 - on_two.0 > (same.0 - on_two.0) / 3.0,
            "{system}: {on_one_topic:?} {same:?} {on_two:?}"
        );
        assert!(
            on_one_topic.1 < 0.0 && same.1 > 0.0,
            "{system}: {on_one_topic:?} {same:?}"
        );
    }
}

#[test]
fn another_genre_gets_a_ratio_only_with_references_of_that_genre() {
    let (store, folder) = store("tokens = 'words'", "simulate = false");
    let [known, questioned] = [0, 1].map(|take| text(100, take, take, OTHER_GENRE));
    let refusal = compare(&store, &known, &questioned).unwrap_err();
    assert!(
        refusal.score.is_some() && refusal.argument == Some(Argument::References),
        "{refusal}"
    );

    let with_references = |genre: u64| {
        let reference = |at: u64| Reference {
            name: at.to_string(),
            material: Material::from_text(&text(200 + at, 0, at, genre)),
        };
        let references = Vec::from_iter((0..12).map(reference));
        let store = Store::open(folder.path()).unwrap();
        store
            .with_references(&references, &Workspace::default())
            .unwrap()
    };
    let refusal = compare(&with_references(0), &known, &questioned).unwrap_err();
    assert!(refusal.message.contains("unlike the case"), "{refusal}");
    let store = with_references(OTHER_GENRE);
    let [same, different] = [0, 1].map(|step| {
        let llr = |at: u64| {
            compare(
                &store,
                &text(100 + at, 0, at, OTHER_GENRE),
                &text(100 + at + step, 1, at + 1, OTHER_GENRE),
            )
        };
        (0..20)
            .flat_map(llr)
            .map(|verdict| verdict.llr)
            .sum::<f64>()
            / 20.0
    });
    assert!(same > 0.0 && different < -1.0, "{same} {different}");
}
