//! Broad classes of ARPAbet and IPA labels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// One of eight broad classes of speech sounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PhoneClass {
    /// Close and close-mid vowels, and diphthongs that start there.
    HighVowel,
    /// Open, open-mid and mid central vowels, and diphthongs that start there.
    LowVowel,
    /// Liquids and glides.
    Approximant,
    /// Nasals.
    Nasal,
    /// Voiced stops and flaps.
    VoicedStop,
    /// Voiceless stops.
    VoicelessStop,
    /// Voiced fricatives and affricates.
    VoicedFricative,
    /// Voiceless fricatives and affricates.
    VoicelessFricative,
}

impl PhoneClass {
    /// Every class, in the order of their discriminants.
    pub const ALL: [Self; 8] = [
        Self::HighVowel,
        Self::LowVowel,
        Self::Approximant,
        Self::Nasal,
        Self::VoicedStop,
        Self::VoicelessStop,
        Self::VoicedFricative,
        Self::VoicelessFricative,
    ];

    /// Whether phones of this class are the nuclei of syllables.
    pub fn is_vowel(self) -> bool {
        matches!(self, Self::HighVowel | Self::LowVowel)
    }
}

/// Labels by class, in the order of [`PhoneClass::ALL`]. Includes TIMIT's additions.
const ARPABET: [&str; 8] = [
    "iy ih ix ey uw ux uh ow",
    "aa ae ah ao aw ax ax-h axr ay eh er oy",
    "l el r w wh y",
    "m em n en nx ng eng",
    "b d g dx bcl dcl gcl",
    "p t k q pcl tcl kcl",
    "v dh z zh jh hv",
    "f th s sh ch hh",
];
const IPA: [&str; 8] = [
    "i y ɨ ʉ ɯ u ɪ ʏ ʊ e ø ɘ ɵ ɤ o ᵻ ᵿ ĩ ũ ẽ õ",
    "ə ɚ ɛ œ ɜ ɝ ɞ ʌ ɔ æ ɐ a ɶ ɑ ɒ ã ä",
    "l ɫ ɭ ʎ ʟ r ɹ ɻ ʀ ɽ j w ʍ ɥ ʋ ɰ",
    "m ɱ n ɳ ɲ ŋ ɴ",
    "b d ɖ ɟ g ɡ ɢ ɓ ɗ ɠ ɾ",
    "p t ʈ c k q ʔ",
    "β v ð z ʒ ʐ ʑ ʝ ɣ ʁ ʕ ɦ ɮ dz dʒ dʑ dʐ ɖʐ ʤ ʣ ʥ",
    "ɸ f θ s ʃ ʂ ɕ ç x χ ħ h ɬ pf ts tʃ tɕ tʂ ʈʂ ʧ ʦ ʨ",
];
const PAUSES: &str = "sil sp spn nsn pau epi h# sent-start sent-end |";

/// What a label stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Sound {
    Pause,
    Known(PhoneClass),
    Unknown,
}

impl Sound {
    pub fn class(self) -> Option<PhoneClass> {
        match self {
            Self::Known(class) => Some(class),
            Self::Pause | Self::Unknown => None,
        }
    }

    pub fn is_vowel(self) -> bool {
        self.class().is_some_and(PhoneClass::is_vowel)
    }
}

/// Gives phone labels their classes.
///
/// The default knows ARPAbet in either case, with stress digits and Kaldi's `_B`, `_I`, `_E` and `_S`;
/// IPA with its diacritics; and the usual names of pauses and noises. The fields add to that, and win.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PhoneSet {
    /// Classes of labels, matched exactly.
    pub classes: BTreeMap<String, PhoneClass>,
    /// Labels that are not speech, matched exactly.
    pub pauses: Vec<String>,
}

impl PhoneSet {
    /// The class of each label of one piece; `None` for pauses and unknown labels.
    ///
    /// `y` is a glide in ARPAbet and a vowel in IPA. It is read as IPA if more of the labels are IPA.
    pub fn classify(&self, labels: &[&str]) -> Vec<Option<PhoneClass>> {
        self.sounds(labels).into_iter().map(Sound::class).collect()
    }

    pub(crate) fn sounds(&self, labels: &[&str]) -> Vec<Sound> {
        let as_arpabet: Vec<_> = labels.iter().map(|label| arpabet(bare(label))).collect();
        let as_ipa: Vec<_> = labels.iter().map(|label| ipa(bare(label))).collect();
        let prefer_ipa = as_ipa.iter().flatten().count() > as_arpabet.iter().flatten().count();
        let (first, second) = if prefer_ipa {
            (as_ipa, as_arpabet)
        } else {
            (as_arpabet, as_ipa)
        };
        let sound = |(i, &label): (usize, &&str)| {
            if let Some(&class) = self.classes.get(label) {
                Sound::Known(class)
            } else if self.pauses.iter().any(|pause| pause == label) || is_pause(bare(label)) {
                Sound::Pause
            } else {
                first[i].or(second[i]).map_or(Sound::Unknown, Sound::Known)
            }
        };
        labels.iter().enumerate().map(sound).collect()
    }
}

/// A label without its place in the word, or its digit for stress or tone.
pub(crate) fn bare(label: &str) -> &str {
    let placed = ["_B", "_I", "_E", "_S"]
        .iter()
        .find_map(|suffix| label.strip_suffix(suffix));
    let label = placed.unwrap_or(label);
    let letters = label
        .strip_suffix(|c: char| c.is_ascii_digit())
        .unwrap_or(label);
    if letters.is_empty() { label } else { letters }
}

fn is_pause(label: &str) -> bool {
    let marked = label.len() > 1 && label.starts_with(['<', '[', '+', '!']);
    marked
        || label.trim().is_empty()
        || PAUSES
            .split(' ')
            .any(|name| name.eq_ignore_ascii_case(label))
}

fn look_up(table: &[&str; 8], label: &str) -> Option<PhoneClass> {
    let row = table
        .iter()
        .position(|row| row.split(' ').any(|entry| entry == label))?;
    Some(PhoneClass::ALL[row])
}

fn arpabet(label: &str) -> Option<PhoneClass> {
    look_up(&ARPABET, &label.to_ascii_lowercase())
}

fn ipa(label: &str) -> Option<PhoneClass> {
    // Modifier letters (stress, length, aspiration, tone) and combining marks leave the class alone.
    let letters: String = label
        .chars()
        .filter(|c| !matches!(c, '\u{2b0}'..='\u{36f}' | ':' | 'ⁿ'))
        .collect();
    look_up(&IPA, &letters).or_else(|| {
        // A diphthong, or a vowel with a glide or liquid after it, goes by its first letter.
        let mut classes = letters
            .chars()
            .map(|c| look_up(&IPA, c.encode_utf8(&mut [0; 4])));
        let first = classes.next()?.filter(|class| class.is_vowel())?;
        let glides = classes
            .all(|class| class.is_some_and(|c| c.is_vowel() || c == PhoneClass::Approximant));
        (glides && letters.chars().count() <= 3).then_some(first)
    })
}
