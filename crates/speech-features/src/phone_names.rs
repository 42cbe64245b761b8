//! Phone labels as a phonetician would name them.

use std::collections::BTreeSet;

use crate::phone_set::{PhoneClass, PhoneSet, Sound, bare};

/// Each ARPAbet label, with TIMIT's additions, and then its IPA.
const SYMBOLS: &str = "aa ɑ ae æ ah ʌ~ə ao ɔ aw aʊ ax ə ax-h ə̥ axr ɚ ay aɪ eh ɛ er ɝ~ɚ ey eɪ ih ɪ ix ɨ \
    iy i ow oʊ oy ɔɪ uh ʊ uw u ux ʉ b b ch tʃ d d dh ð dx ɾ el l̩ em m̩ en n̩ eng ŋ̍ f f g ɡ hh h hv ɦ \
    jh dʒ k k l l m m n n ng ŋ nx ɾ̃ p p q ʔ r ɹ s s sh ʃ t t th θ v v w w wh ʍ y j z z zh ʒ \
    bcl b̚ dcl d̚ gcl ɡ̚ pcl p̚ tcl t̚ kcl k̚";
/// Labels are ARPAbet if at least this share of them is.
const MOSTLY: f64 = 0.8;

/// What one label of an inventory stands for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PhoneName {
    /// Its class, if it is a phone in ARPAbet or IPA.
    pub class: Option<PhoneClass>,
    /// Whether it is a pause or a noise.
    pub is_pause: bool,
    /// Its usual sound in IPA, if the inventory is ARPAbet.
    pub ipa: Option<&'static str>,
}

/// Names each label of one inventory.
///
/// An inventory in which letter case tells phones apart, as in SAMPA, gets neither classes nor
/// symbols: its `S` and `T` would be misread.
pub fn name_phones(labels: &[&str]) -> Vec<PhoneName> {
    let sounds = PhoneSet::default().sounds(labels);
    let phones = labels.iter().zip(&sounds);
    let phones = phones.filter(|(_, sound)| **sound != Sound::Pause);
    let phones = BTreeSet::from_iter(phones.map(|(label, _)| bare(label)));
    let caseless = BTreeSet::from_iter(phones.iter().map(|label| label.to_ascii_lowercase()));
    let is_readable = caseless.len() == phones.len();
    let known = phones.iter().filter_map(|label| symbol(label)).count();
    // IPA shares its plain consonants with ARPAbet, but none of its vowels.
    let is_vowel = |label: &&str| label.starts_with(['a', 'A']) && symbol(label).is_some();
    let is_arpabet = known as f64 >= MOSTLY * phones.len() as f64 && phones.iter().any(is_vowel);
    let name = |(label, sound): (&&str, Sound)| PhoneName {
        class: sound.class().filter(|_| is_readable),
        is_pause: sound == Sound::Pause,
        ipa: symbol(bare(label)).filter(|_| is_readable && is_arpabet),
    };
    labels.iter().zip(sounds).map(name).collect()
}

impl PhoneClass {
    /// Its members' name, in the plural.
    pub fn name(self) -> &'static str {
        match self {
            Self::HighVowel => "close and close-mid vowels",
            Self::LowVowel => "open and central vowels",
            Self::Approximant => "liquids and glides",
            Self::Nasal => "nasals",
            Self::VoicedStop => "voiced stops",
            Self::VoicelessStop => "voiceless stops",
            Self::VoicedFricative => "voiced fricatives and affricates",
            Self::VoicelessFricative => "voiceless fricatives and affricates",
        }
    }
}

fn symbol(label: &str) -> Option<&'static str> {
    let mut words = SYMBOLS.split(' ');
    while let (Some(arpabet), Some(ipa)) = (words.next(), words.next()) {
        if arpabet.eq_ignore_ascii_case(label) {
            return Some(ipa);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symbols(labels: &str) -> Vec<Option<&'static str>> {
        let names = name_phones(&Vec::from_iter(labels.split(' ')));
        names.iter().map(|name| name.ipa).collect()
    }

    #[test]
    fn only_arpabet_gets_symbols() {
        assert_eq!(
            symbols("AE1_B Y ZH kcl SIL"),
            [Some("æ"), Some("j"), Some("ʒ"), Some("k̚"), None]
        );
        assert_eq!(symbols("y s t k m"), [None; 5]);
        let sampa = name_phones(&["s", "S", "t", "T", "aI", "<pause>"]);
        assert!(
            sampa
                .iter()
                .all(|name| name.class.is_none() && name.ipa.is_none())
        );
        assert!(sampa[5].is_pause);
    }
}
