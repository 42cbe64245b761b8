//! The names and keys of the element-wise scalings.

use feature_norm::{Growth, ScalingSettings};
use phonoprint_extract::Content;
use phonoprint_settings::{Key, Kind, Result, Section};

type Read = fn(&mut Section) -> Result<ScalingSettings>;

const SCALINGS: &[(&str, Read)] = &[
    ("none", |_| Ok(ScalingSettings::None)),
    ("variance", |_| Ok(ScalingSettings::Variance)),
    ("tfllr", |section| {
        Ok(ScalingSettings::Tfllr { cap: cap(section)? })
    }),
    ("tflog", |section| {
        Ok(ScalingSettings::Tflog { cap: cap(section)? })
    }),
    ("weight", |section| {
        Ok(ScalingSettings::Weight {
            growth: growth(section)?,
            cap: cap(section)?,
        })
    }),
    ("tfidf", |_| Ok(ScalingSettings::Tfidf)),
    ("rank", |_| Ok(ScalingSettings::Rank)),
    ("sqrt", |_| Ok(ScalingSettings::Sqrt)),
    ("power", |section| {
        Ok(ScalingSettings::Power {
            exponent: section.or(&EXPONENT, 0.5)?,
        })
    }),
    ("log", |section| {
        Ok(ScalingSettings::Log {
            scale: section.or(&KNEE, 1e-3)?,
        })
    }),
    ("relative-log", |section| {
        Ok(ScalingSettings::RelativeLog {
            scale: section.or(&KNEE, 1.0)?,
        })
    }),
    ("tempered-log", |section| {
        Ok(ScalingSettings::TemperedLog {
            scale: section.or(&KNEE, 1.0)?,
            exponent: section.or(&EXPONENT, 0.35)?,
        })
    }),
];

pub(super) const SCALING: Key = Key::new(
    "scaling",
    Kind::Choice(|| SCALINGS.iter().map(|scaling| scaling.0).collect()),
    "The element-wise [scaling](methods.md#scalings). Default `\"tfllr\"` for n-grams, `\"none\"` for cepstral \
     supervectors and `\"rank\"` for other vectors.",
);
pub(super) const CAP: Key = Key::new(
    "cap",
    Kind::Positive(f64::INFINITY),
    "The largest weight under `\"tfllr\"`, `\"tflog\"` and `\"weight\"`. Default `inf`.",
)
.tuned_over(&[f64::INFINITY, 3.0, 6.0, 10.0, 30.0, 100.0]);
const GROWTH: Key = Key::new(
    "growth",
    Kind::Choice(|| vec!["power", "log"]),
    "Under `\"weight\"`: whether g(x) is x^`exponent`, the default, or 1 + ln x.",
);
const EXPONENT: Key = Key::new(
    "exponent",
    Kind::Positive(4.0),
    "The exponent of `\"power\"` and `\"weight\"` (default 0.5), or of f in `\"tempered-log\"` (default 0.35).",
);
const KNEE: Key = Key::new(
    "knee",
    Kind::POSITIVE,
    "Where `\"log\"` turns from linear to logarithmic (default 0.001); for the other two logs, as a multiple of f (default 1).",
);

pub(super) const KEYS: &[Key] = &[SCALING, CAP, GROWTH, EXPONENT, KNEE];

pub(super) fn read(section: &mut Section, content: Content) -> Result<ScalingSettings> {
    let usual = match content {
        Content::Cepstra => "none",
        _ if content.has_tokens() => "tfllr",
        _ => "rank",
    };
    let name: String = section.or(&SCALING, usual)?;
    SCALINGS
        .iter()
        .find(|scaling| scaling.0 == name)
        .expect("the choice was checked")
        .1(section)
}

fn cap(section: &mut Section) -> Result<Option<f64>> {
    Ok(Some(section.or::<f64>(&CAP, f64::INFINITY)?).filter(|cap| cap.is_finite()))
}

fn growth(section: &mut Section) -> Result<Growth> {
    let is_log = section.or::<String>(&GROWTH, "power")? == "log";
    Ok(if is_log {
        Growth::Log
    } else {
        Growth::Power(section.or(&EXPONENT, 0.5)?)
    })
}
