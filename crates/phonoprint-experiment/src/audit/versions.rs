//! Which version of each side an attacker fits on, enrols and tests.

use phonoprint_corpus::Attacker;
use phonoprint_extract::{Error, ErrorKind, Result, Side};

use crate::batch::present;
use crate::protocol::{Batches, Protocol};

/// Each list has an entry for each side of the manifest.
pub(super) struct Versions<'a> {
    protocol: &'a Protocol,
    original: Vec<Option<Side>>,
    anonymised: Vec<Option<Side>>,
}

impl<'a> Versions<'a> {
    pub fn new(
        protocol: &'a Protocol,
        original: &[Option<Side>],
        anonymised: &[Option<Side>],
    ) -> Self {
        let marked = |side: &Option<Side>| side.as_ref().map(Side::marked_anonymised);
        Self {
            protocol,
            original: original.into(),
            anonymised: anonymised.iter().map(marked).collect(),
        }
    }

    /// An attacker's rounds, or without one those of the original speech. All have the same trials:
    /// those whose sides exist in both versions. A background side is never tested in another version
    /// than its own, so whatever is learned inside an original background knows no anonymised speech.
    pub fn batches(&self, attacker: Option<Attacker>) -> Result<Batches> {
        let evaluated = |(original, anonymised): (&Option<Side>, &Option<Side>)| {
            let (original, anonymised) = (original.as_ref()?, anonymised.as_ref()?);
            Some(match attacker {
                None => original.clone(),
                Some(Attacker::Ignorant) => original.tested_as(anonymised),
                Some(Attacker::LazyInformed | Attacker::SemiInformed) => anonymised.clone(),
            })
        };
        let sides = Vec::from_iter(self.original.iter().zip(&self.anonymised).map(evaluated));
        if sides.iter().all(Option::is_none) {
            let problem =
                "no side is usable both as it was and anonymised; check the streams' paths";
            return Err(Error::new(ErrorKind::Missing, problem));
        }
        let background = match attacker {
            Some(Attacker::SemiInformed) => &self.anonymised,
            _ => &self.original,
        };
        let mut batches = self.protocol.batches(&sides)?;
        for (batch, round) in batches.rounds.iter_mut().zip(&self.protocol.rounds) {
            batch.background = present(background, &round.background);
        }
        Ok(batches)
    }
}
