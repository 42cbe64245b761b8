//! Which recipe and model a system gets, and what sweeps and `"auto"` become.

use phonoprint_config::{Config, RecipeName, SystemSpec};
use phonoprint_extract::{FeatureSpec, NgramSpec};

use crate::config;

fn parts(system: &SystemSpec) -> Vec<&NgramSpec> {
    let parts = system.model.vectors().unwrap().parts.iter();
    let ngrams = parts.map(|part| match &part.features {
        FeatureSpec::Ngrams(ngrams) => ngrams,
        other => panic!("{other:?}"),
    });
    ngrams.collect()
}

#[test]
fn the_keys_that_a_system_sets_decide_its_recipe_and_model() {
    use RecipeName::{Classic, Default};
    for (keys, recipe, model) in [
        ("", Default, "cosine"),
        (", norm = 'none', ridge = 0.1", Default, "cosine"),
        (", orders = 2", Classic, "svm"),
        (", alpha = 0.5", Classic, "llr"),
        (", aligned = 'words', alpha = 0.5", Classic, "pronunciation"),
        (", recipe = 'classic'", Classic, "svm"),
        (", recipe = 'default', orders = 2", Default, "cosine"),
        (", recipe = 'default', c = 1", Default, "svm"),
    ] {
        let system = &config(&format!("x = {{ stream = 'lattice'{keys} }}")).systems[0];
        assert_eq!(system.recipe, Some(recipe), "{keys}");
        assert_eq!(system.model.name(), model, "{keys}");
    }
}

#[test]
fn orders_can_be_swept_on_the_default_recipe() {
    let config = config(
        "plain.stream = 'lattice'
         x = { stream = 'lattice', recipe = 'default', orders = [[1, 2], [2], [2, 3]] }",
    );
    let orders = |index: usize| -> Vec<usize> {
        let parts = parts(&config.systems[index]);
        parts.iter().map(|part| part.vocabulary.orders[0]).collect()
    };
    assert_eq!(config.systems[1].name, "x@orders=1+2");
    assert_eq!(config.systems[1].settings(), config.systems[0].settings());
    assert_eq!([orders(2), orders(3)], [vec![2, 2], vec![2, 2, 3]]);
}

#[test]
fn pauses_are_the_systems_then_the_streams_then_the_recipes() {
    for (in_stream, in_system, is_token) in [
        ("", "", true),
        (", pauses = 'bridge'", "", false),
        (", pauses = 'bridge'", ", pauses = 'token'", true),
        (", pauses = 'token'", ", recipe = 'classic'", true),
        ("", ", recipe = 'classic'", false),
    ] {
        let text = format!(
            "streams.s = {{ lattices = 'x'{in_stream} }}\nsystems.x = {{ stream = 's'{in_system} }}"
        );
        for part in parts(&Config::from_toml(&text, ".").unwrap().systems[0]) {
            assert_eq!(part.counting.pause_token, is_token, "{text}");
        }
    }
}

#[test]
fn each_part_is_tuned_apart_and_in_order() {
    let config = config(
        "x = { stream = 'words', c = 'auto', cap = 'auto', parts = [{}, { cap = 3 }, { weight = 2 }] }",
    );
    let axes = &config.systems[0].axes;
    let keys = axes.iter().map(|axis| &axis.key["systems.x.".len()..]);
    assert!(keys.eq(["parts.0.cap", "parts.1.weight", "parts.2.cap", "c"]));
    assert_eq!(axes[0].grid[..2], [f64::INFINITY, 3.0]);
}

#[test]
fn the_filled_config_reads_back_as_itself() {
    let first = config(
        "default.stream = ['lattice', 'words']
         bigrams = { stream = 'lattice', recipe = 'default', orders = 2, nap = 2 }
         weight = { stream = 'words', scaling = 'weight', growth = ['log', 'power'], cap = inf }
         llr = { stream = 'words', model = 'llr' }
         fused = { fuse = ['llr', 'bigrams'], calibrate = true }",
    );
    let second = Config::from_toml(&first.filled, "/").unwrap();
    assert_eq!(second.filled, first.filled);
    assert_eq!(second.systems.len(), 7);
}

#[test]
fn a_value_gives_what_its_toml_gives() {
    let value = serde_json::json!({
        "streams": {"lattice": {"lattices": "{utt}.slf"}, "words": {"text": "{side}.txt"}},
        "systems": {"x": {"stream": "words", "c": [1, 0.5]}},
    });
    let from_toml = config("x = { stream = 'words', c = [1, 0.5] }");
    assert_eq!(
        Config::from_value(&value, ".").unwrap().filled,
        from_toml.filled
    );
}

#[test]
fn a_streams_or_systems_own_scale_wins_over_the_phone_loops_recipe() {
    let text = "streams = { plain.audio = '', sharp = { audio = '', acoustic_scale = 1 } }
                [systems]
                recipe.stream = 'plain'
                stream.stream = 'sharp'
                system = { stream = 'sharp', acoustic_scale = 0.5, phone_bonus = 0, preferred = true }
                classic = { stream = 'plain', model = 'svm' }";
    let config = Config::from_toml(text, ".").unwrap();
    for (name, scale, bonus) in [
        ("recipe", Some(0.1), 25.0),
        ("stream", Some(1.0), 25.0),
        ("system", Some(0.5), 0.0),
        ("classic", None, 0.0),
    ] {
        let counting = &parts(config.system(Some(name)).unwrap())[0].counting;
        assert_eq!(
            (counting.acoustic_scale, counting.phone_bonus),
            (scale, bonus)
        );
    }
    assert_eq!(config.system(None).unwrap().name, "system");
}
