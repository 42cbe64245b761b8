//! The names that sweeps give systems, such as `llr@stream=ph@decoding=one-best,alpha=0.5`: the values in
//! them, and short forms to show.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use itertools::Itertools;
use phonoprint_keys::VariantName;
use serde::Serialize;

/// One value of a swept key.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum SweptValue {
    /// A finite number.
    Number(f64),
    /// `true` or `false`.
    Flag(bool),
    /// Anything else, as the system's name spells it.
    Text(String),
}

/// A system's name taken apart.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant<'a> {
    full_name: &'a str,
    /// The name that the config gives it.
    pub family: &'a str,
    /// Each swept key with its value as spelled, in order.
    pub settings: Vec<(&'a str, &'a str)>,
}

impl<'a> Variant<'a> {
    /// A name that is not of a config, or not of a sweep's form, is a family by itself.
    pub fn of(name: &'a str, is_of_config: bool) -> Self {
        let VariantName { family, settings } = if is_of_config {
            VariantName::of(name)
        } else {
            VariantName::whole(name)
        };
        Self {
            full_name: name,
            family,
            settings,
        }
    }

    pub fn values(&self) -> BTreeMap<String, SweptValue> {
        self.settings
            .iter()
            .map(|&(key, text)| (key.into(), SweptValue::of(text)))
            .collect()
    }

    /// The family and the settings of some `keys`. A word stands without its key, unless `is_spelled_out`.
    pub fn shown(&self, keys: &BTreeSet<&str>, is_spelled_out: bool) -> String {
        let mut words = vec![self.family.to_owned()];
        for &(key, text) in self.settings.iter().filter(|(key, _)| keys.contains(key)) {
            let is_word = text.starts_with(char::is_alphabetic)
                && !["true", "false", "none", "auto", "inf"].contains(&text);
            words.push(if is_word && !is_spelled_out {
                text.into()
            } else {
                format!("{key} {text}")
            });
        }
        words.join(", ")
    }
}

/// The keys in which some variants differ.
pub(crate) fn varying_keys<'a>(variants: &[&Variant<'a>]) -> BTreeSet<&'a str> {
    let settings = variants.iter().flat_map(|own| &own.settings).counts();
    let unshared = settings
        .iter()
        .filter(|&(_, &count)| count < variants.len());
    unshared.map(|(&&(key, _), _)| key).collect()
}

/// A short name for each of some distinct `variants`, by its full one, with only the values that tell it from its family.
/// No two are the same.
pub(crate) fn display_names<'a>(variants: &[Variant<'a>]) -> HashMap<&'a str, String> {
    let names = variants.iter().map(|variant| variant.full_name);
    let families = variants.iter().into_group_map_by(|variant| variant.family);
    let keys = families
        .iter()
        .map(|(family, own)| (*family, varying_keys(own)));
    let keys: HashMap<_, _> = keys.collect();
    for is_spelled_out in [false, true] {
        let show = |variant: &Variant| variant.shown(&keys[variant.family], is_spelled_out);
        if variants.iter().map(show).all_unique() {
            return names.zip(variants.iter().map(show)).collect();
        }
    }
    names.map(|name| (name, name.into())).collect()
}

impl SweptValue {
    fn of(text: &str) -> Self {
        match (text.parse::<f64>(), text.parse()) {
            (Ok(number), _) if number.is_finite() => Self::Number(number),
            (_, Ok(flag)) => Self::Flag(flag),
            _ => Self::Text(text.into()),
        }
    }
}

impl fmt::Display for SweptValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(names: &[&str]) -> Vec<String> {
        let shown = display_names(&Vec::from_iter(
            names.iter().map(|name| Variant::of(name, true)),
        ));
        names.iter().map(|name| shown[name].clone()).collect()
    }

    #[test]
    fn a_name_keeps_only_what_tells_it_apart() {
        let names = [
            "llr@stream=ph@decoding=one-best,alpha=0.5",
            "llr@stream=ph@decoding=expected,alpha=0.5",
            "svm@c=1,norm=none",
            "svm@c=10,norm=z",
            "me@example.org",
        ];
        let short = [
            "llr, one-best",
            "llr, expected",
            "svm, c 1, norm none",
            "svm, c 10, z",
            "me@example.org",
        ];
        assert_eq!(shown(&names), short);
    }

    #[test]
    fn names_stay_distinct() {
        assert_eq!(shown(&["x@a=p", "x@b=p"]), ["x, a p", "x, b p"]);
        assert_eq!(
            shown(&["x@a=1,b=2", "x@a=1,b=3", "x, b 2"]),
            ["x@a=1,b=2", "x@a=1,b=3", "x, b 2"]
        );
    }
}
