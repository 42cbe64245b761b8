//! The commented config that `init` writes.

use itertools::Itertools;
use phonoprint_config::quoted;
use phonoprint_corpus::Manifest;

use super::found::{Found, FoundStream};

/// A fusion is calibrated on a part of a background, which takes this many speakers with two sessions.
const LEAST_TO_FUSE: usize = 12;

/// What a config for recordings can have.
#[derive(Clone, Copy)]
pub(super) struct Choices {
    /// Whether the voice model can be had.
    pub has_voice: bool,
    /// Whether a list of trials takes the place of the jackknife, and so may leave a small background.
    pub has_trials: bool,
}

/// `corpus` and `protocol` are the keys of those tables.
pub(super) fn config_text(corpus: &str, protocol: &str, found: &Found, choices: Choices) -> String {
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
    let is_fused =
        !choices.has_trials && speakers_of_two_sessions(&found.manifest) >= LEAST_TO_FUSE;
    for stream in &found.streams {
        text += &match &stream.anonymised {
            Some(anonymised) => audited(stream, anonymised),
            None => with_system(stream),
        };
        if stream.key == "audio" && !is_audit {
            let has_words = found.streams.iter().any(|own| own.key == "text");
            text += &acoustic_systems(stream, choices.has_voice, is_fused, has_words);
        } else if stream.key == "audio" && choices.has_voice {
            text += &voice_stream(stream);
        }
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

/// The keys that a stream has beside its files, and those that it may need.
fn other_keys(stream: &FoundStream) -> String {
    let keys = match (stream.key, stream.has_words) {
        ("audio", _) => {
            "# Counted as phones by the phone loop. For two-channel calls, add a `channel` column to \
             the manifest.\n"
        }
        ("text", Some(false)) => {
            "# The tokens look like phones. Remove this if they are words.\nunit = \"phones\"\n"
        }
        ("text", _) | (_, Some(true)) => {
            "# Words, in lower case and without punctuation. Remove this for strings of phones.\ntokens = \"words\"\n"
        }
        _ => "",
    };
    let tier = "# Where the files have several tiers, name one:\n# tier = \"phones\"\n";
    [keys, if stream.key == "textgrid" { tier } else { "" }].concat()
}

/// An audit's systems are named after their streams, so those are named after their evidence.
fn audited(stream: &FoundStream, anonymised: &str) -> String {
    let key = stream.key;
    let name = match key {
        "audio" => "phones",
        "text" => "words",
        other => other,
    };
    let (pattern, anonymised, others) = (
        quoted(&stream.pattern),
        quoted(anonymised),
        other_keys(stream),
    );
    format!("\n[streams.{name}]\n{key} = {pattern}\nanonymised = {anonymised}\n{others}")
}

fn with_system(stream: &FoundStream) -> String {
    let (key, pattern, others) = (stream.key, quoted(&stream.pattern), other_keys(stream));
    format!(
        "
[streams.{key}]
{key} = {pattern}
{others}
[systems.{key}]
# A system that names only its stream gets the default recipe.
stream = \"{key}\"
"
    )
}

const PREFERRED: &str =
    "# `train` takes this system unless it is told another.\npreferred = true\n";

/// What follows the system of phones. That one is preferred unless there is a fusion.
fn acoustic_systems(
    audio: &FoundStream,
    has_voice: bool,
    is_fused: bool,
    has_words: bool,
) -> String {
    let mut text = String::from(if is_fused { "" } else { PREFERRED });
    let mut parts = vec!["audio", "traits"];
    text += &format!(
        "
[streams.traits]
# How each phone sounds. This is acoustic evidence, which says next to nothing of a voice that is
# shifted in pitch.
audio = {}
features = \"traits\"

[systems.traits]
stream = \"traits\"
",
        quoted(&audio.pattern)
    );
    if has_voice {
        text += &(voice_stream(audio) + "\n[systems.voice]\nstream = \"voice\"\n");
        parts.push("voice");
    }
    parts.extend(has_words.then_some("text"));
    if is_fused {
        text += &format!(
            "
[systems.fusion]
# One calibrator weighs the parts, and the score is the natural log of a likelihood ratio. It learns
# from simulated rooms and codecs, which takes most of the time; `simulate = false` gives a quick run.
fuse = {parts:?}
calibrate = true
{PREFERRED}"
        );
    }
    text
}

fn voice_stream(audio: &FoundStream) -> String {
    let mut text = format!(
        "\n[streams.voice]\n# A neural embedding of the voice.\naudio = {}\nfeatures = \"voice\"\n",
        quoted(&audio.pattern)
    );
    if let Some(anonymised) = &audio.anonymised {
        text += &format!("anonymised = {}\n", quoted(anonymised));
    }
    text
}

/// A side without a session counts as one of its own.
fn speakers_of_two_sessions(manifest: &Manifest) -> usize {
    let sides = manifest.sides.iter().map(|side| &side.identity);
    let sessions = sides.map(|side| (&side.speaker, side.session.as_ref().unwrap_or(&side.id)));
    let counts = sessions.unique().counts_by(|(speaker, _)| speaker);
    counts.values().filter(|&&count| count > 1).count()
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
