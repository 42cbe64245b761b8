//! The commented config that `init` writes.

use itertools::Itertools;
use phonoprint_config::quoted;
use phonoprint_corpus::Manifest;

use super::found::{Found, FoundStream};

/// `corpus` and `protocol` are the keys of those tables.
pub(super) fn config_text(corpus: &str, protocol: &str, found: &Found) -> String {
    let is_audit = found.streams.iter().any(|own| own.anonymised.is_some());
    let command = if is_audit { "privacy" } else { "run" };
    let mut text = format!(
        "# Check it with `phonoprint check`, then run it with `phonoprint {command}`.

[corpus]
# In the manifest, give recordings made on one occasion the same `session`. Without that column,
# ratios are not put in words. Add a `group` column (such as sex) so that speakers are compared only
# with their like.
{corpus}

[protocol]
{protocol}
"
    );
    for stream in &found.streams {
        text += &match &stream.anonymised {
            Some(anonymised) => audited(stream, anonymised),
            None => with_systems(stream),
        };
    }
    if is_audit {
        text += AUDIT_ADVICE;
    }
    text
}

const AUDIT_ADVICE: &str = "
# Without [systems] tables, an audit has a system for each kind of evidence in the streams, and their
# fusion. Add a stream for more evidence, such as another system's embeddings. Paths start at
# the corpus's root.
# [streams.embeddings]
# vectors = \"original.npz\"
# anonymised = \"anonymised.npz\"
";

fn advice(key: &str) -> &'static str {
    match key {
        "audio" => {
            "# Counted as phones by the phone loop. For two-channel calls, add a `channel` column to \
             the manifest.\n"
        }
        "text" => {
            "# Lower case, without punctuation. Remove this for strings of phones.\ntokens = \"words\"\n"
        }
        "textgrid" => "# Where the files have several tiers, name one:\n# tier = \"phones\"\n",
        _ => "",
    }
}

/// An audit's systems are named after their streams, so those are named after their evidence.
fn audited(FoundStream { key, pattern, .. }: &FoundStream, anonymised: &str) -> String {
    let name = match *key {
        "audio" => "phones",
        "text" => "words",
        other => other,
    };
    let (pattern, anonymised, advice) = (quoted(pattern), quoted(anonymised), advice(key));
    format!("\n[streams.{name}]\n{key} = {pattern}\nanonymised = {anonymised}\n{advice}")
}

fn with_systems(FoundStream { key, pattern, .. }: &FoundStream) -> String {
    let (pattern, advice) = (quoted(pattern), advice(key));
    let mut text = format!(
        "
[streams.{key}]
{key} = {pattern}
{advice}
[systems.{key}]
# A system that names only its stream gets the default recipe.
stream = \"{key}\"
"
    );
    if *key == "audio" {
        text += &format!(
            "# `train` takes this system unless it is told another.
preferred = true

[streams.traits]
# How each phone sounds. This is acoustic evidence. It makes the fewest errors across sessions and in
# noise, but says next to nothing of a voice that is shifted in pitch.
audio = {pattern}
features = \"traits\"

[systems.traits]
stream = \"traits\"
"
        );
    }
    text
}

/// One side, and the largest of 8, 4 and 2 that leaves half of the speakers a side to test.
pub(super) fn enrol_sides(manifest: &Manifest) -> Vec<usize> {
    let sides = manifest.sides.iter();
    let counts = sides.counts_by(|side| &side.identity.speaker);
    let suits_most =
        |size: &usize| 2 * counts.values().filter(|&count| count > size).count() >= counts.len();
    let larger = [8, 4, 2].into_iter().find(suits_most);
    [1].into_iter().chain(larger).collect()
}
