//! Those who try to tell who speaks in anonymised speech, by what they have to go on.

use serde::Serialize;

/// An attacker, as Srivastava and others (2020) and the VoicePrivacy challenge name them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attacker {
    /// Has an original background and original enrolment.
    Ignorant,
    /// Anonymises the enrolment too.
    LazyInformed,
    /// Anonymises the background as well.
    SemiInformed,
}

impl Attacker {
    /// From the least informed to the most.
    pub const ALL: [Self; 3] = [Self::Ignorant, Self::LazyInformed, Self::SemiInformed];

    /// In a path pattern, this stands for an attacker's name.
    pub const PLACEHOLDER: &str = "{attacker}";

    /// Its name in results and paths.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ignorant => "ignorant",
            Self::LazyInformed => "lazy-informed",
            Self::SemiInformed => "semi-informed",
        }
    }
}
