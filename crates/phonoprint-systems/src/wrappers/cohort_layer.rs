//! A system's cohorts, which belong to a population and not to the model.

use std::mem::swap;

use phonoprint_corpus::Identity;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Needs, Side};

use crate::split::thinned;
use crate::stored::{AnySystem, Cohort, CohortCosine};
use crate::{Context, Recipe};

/// A larger background is thinned evenly to this many sides.
pub(super) const MAX_COHORT: usize = 1000;

/// The recipe of a system that is fitted already. Only its cohorts are taken from a background.
pub struct FixedModel {
    /// The system.
    pub system: AnySystem,
    /// What it needs of each side.
    pub needs: Needs,
}

impl Recipe for FixedModel {
    fn needs(&self) -> Needs {
        self.needs.clone()
    }

    fn fit(&self, background: &[Side], _: &Context) -> Result<AnySystem> {
        let mut system = self.system.clone();
        system.renew_cohorts(&|| Cohort::of(background, &self.needs))?;
        Ok(system)
    }
}

impl Cohort {
    /// Some of the `impostors`, without their names and with only the views of `needs`.
    pub(super) fn of(impostors: &[Side], needs: &Needs) -> Result<Self> {
        if impostors.len() < 2 {
            return Err(Error::system(
                "a cohort needs two sides or more; add background sides",
            ));
        }
        let chosen = thinned(impostors, MAX_COHORT);
        let nameless = |side: &Side| side.reduced(needs, Identity::default());
        let has_test_forms = chosen
            .clone()
            .any(|side| side.as_test().address() != side.address());
        Ok(Self {
            sides: chosen.clone().map(nameless).collect(),
            as_tests: has_test_forms.then(|| chosen.map(Side::as_test).map(nameless).collect()),
            ..Self::default()
        })
    }
}

impl AnySystem {
    /// Puts the next of `new` in the place of each of its cohorts, or an empty one when they run out.
    /// Returns those that it had, in the same order.
    pub fn swap_cohorts(&mut self, new: &mut dyn Iterator<Item = Cohort>) -> Vec<Cohort> {
        let mut old = Vec::new();
        if let Self::CohortCosine(own) = self {
            let mut other = new.next().unwrap_or_default();
            swap(&mut own.vectors, &mut other.vectors);
            swap(&mut own.size, &mut other.size);
            swap(&mut own.first_test, &mut other.first_test);
            old.push(other);
        } else if let Self::CohortNorm(own) = self {
            for member in &mut own.members {
                let mut other = new.next().unwrap_or_default();
                swap(&mut member.cohort, &mut other.sides);
                swap(&mut member.as_tests, &mut other.as_tests);
                old.push(other);
            }
        }
        old.extend(
            self.inner()
                .into_iter()
                .flat_map(|inner| inner.swap_cohorts(new)),
        );
        old
    }

    fn renew_cohorts(&mut self, cohort: &dyn Fn() -> Result<Cohort>) -> Result<()> {
        if let Self::CohortCosine(own) = self {
            *own = CohortCosine::new(&own.cosine, cohort()?, own.method)?;
        } else if let Self::CohortNorm(own) = self {
            for member in &mut own.members {
                Cohort {
                    sides: member.cohort,
                    as_tests: member.as_tests,
                    ..
                } = cohort()?;
            }
        }
        self.inner()
            .into_iter()
            .try_for_each(|inner| inner.renew_cohorts(cohort))
    }
}
