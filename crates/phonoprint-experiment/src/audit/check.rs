//! What can be found wrong with an audit before the long work starts.

use phonoprint_config::Config;
use phonoprint_corpus::Attacker;
use phonoprint_extract::{Error, Result, Workspace};

use super::versions::Versions;
use crate::Experiment;

impl Experiment<'_> {
    /// Checks the protocol and every attacker's outside scores. Returns the config of the anonymised
    /// speech.
    pub(super) fn check_audit(&self) -> Result<Config> {
        let anonymised = self.config.anonymised(&self.streams_used())?;
        if !self.protocol.is_labelled() {
            let problem = "an audit needs to know which trials are targets; give `protocol.key`";
            return Err(Error::config(problem));
        }
        self.check_protocol()?;
        let bare = self.bare_sides();
        let versions = Versions::new(&self.protocol, &bare, &bare);
        for attacker in Attacker::ALL {
            self.check_outside_scores(&versions.batches(Some(attacker))?)?;
        }
        Ok(anonymised)
    }

    /// Checks all that an audit needs beyond a run. Returns why any input would be left out.
    pub(crate) fn check_anonymised(&self, workspace: &Workspace) -> Result<Vec<String>> {
        let config = self.check_audit()?;
        let anonymised = Experiment::new(&config)?;
        for note in self.compare_files(&anonymised)? {
            tracing::warn!("{note}");
        }
        Ok(anonymised.check_own_files(workspace)?.skipped)
    }

    /// The names of the streams that any system reads, those of outside scores included.
    fn streams_used(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.needs().streams().into_iter().map(String::from));
        let scores = self.plans.iter().flat_map(|plan| &plan.outside_scores);
        names.extend(scores.map(|scores| scores.stream().to_owned()));
        names
    }
}
