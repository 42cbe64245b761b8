//! Which version of each side an attacker fits on, enrols and tests.

use phonoprint_corpus::Attacker;
use phonoprint_extract::{Error, ErrorKind, Needs, Result, Side};

use crate::batch::present;
use crate::protocol::{Batches, Protocol};

/// Each list has an entry for each side of the manifest.
pub(super) struct Versions<'a> {
    protocol: &'a Protocol,
    original: Vec<Option<Side>>,
    anonymised: Vec<Option<Side>>,
}

/// Part of a test side.
#[derive(Clone, Copy)]
pub(super) enum Cut {
    Half,
    Quarter,
}

impl Cut {
    pub const ALL: [Self; 2] = [Self::Half, Self::Quarter];

    pub fn share(self) -> f64 {
        match self {
            Self::Half => 0.5,
            Self::Quarter => 0.25,
        }
    }

    pub fn of<'s>(self, side: &'s Side, needs: &Needs) -> Option<&'s Side> {
        match self {
            Self::Half => side.half(needs),
            Self::Quarter => side.quarter(needs),
        }
    }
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

    /// The same rounds with each test cut short. One that cannot be stays whole.
    pub fn cut_batches(&self, attacker: Attacker, cut: Cut, needs: &Needs) -> Result<Batches> {
        let mut batches = self.batches(Some(attacker))?;
        let rounds = batches.rounds.iter_mut();
        for side in rounds.flat_map(|batch| &mut batch.evaluated) {
            if let Some(part) = cut.of(side.as_test(), needs) {
                *side = side.tested_as(&part.marked_anonymised());
            }
        }
        Ok(batches)
    }
}
