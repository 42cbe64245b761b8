//! What an audit found, and its files.

use serde::Serialize;

use super::{page, tables};
use crate::files::{MetricsFile, pretty};
use crate::paper::csv_row;
use crate::plot::AuditFigures;
use crate::text::{distinct, paragraph};
use crate::{File, Provenance, Report, ResultMetrics};

/// The terminal shows this many of the most exposed speakers.
const SPEAKERS_PRINTED: usize = 5;

/// The findings of a privacy audit.
#[derive(Debug, Clone)]
pub struct Audit {
    /// Each system's results under each attacker.
    pub attacks: Report,
    /// The same systems on speech that is not anonymised.
    pub original: Report,
    /// The speakers under the [widest](Self::widest) attack, the most exposed first.
    pub speakers: Vec<Exposure>,
    /// The systems that read material which the anonymiser left as it is, such as reference transcripts.
    pub untouched: Vec<String>,
}

/// How easily one speaker is found.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Exposure {
    /// Their name.
    pub speaker: String,
    /// The number of their target trials.
    pub trials: usize,
    /// How often they come first in the largest crowd.
    pub top1: f64,
    /// The mean of their own score less the best other speaker's. It orders equal rates.
    pub margin: f64,
    /// What each system but the fusions makes of them under the same attacker, the most telling first.
    pub evidence: Vec<Giveaway>,
}

/// One kind of evidence about one speaker.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Giveaway {
    /// The system's name.
    pub system: String,
    /// How often it puts the speaker first in the largest crowd.
    pub top1: f64,
    /// What adds most to the speaker's scores, in words. Only the most exposed speakers have any, and
    /// only under systems that can be explained.
    pub features: Vec<String>,
}

#[derive(Serialize)]
struct AuditFile<'a> {
    strongest: Option<&'a ResultMetrics>,
    #[serde(flatten)]
    attacks: MetricsFile<'a>,
    original: Vec<&'a ResultMetrics>,
    speakers: &'a [Exposure],
    untouched: &'a [String],
}

impl Audit {
    /// Whether a system counts towards the headline. One that is [untouched](Self::untouched) does only
    /// if there is no other.
    pub fn counts(&self, system: &str) -> bool {
        let is_untouched = |name: &str| self.untouched.iter().any(|own| own == name);
        !is_untouched(system) || self.attacks.results().all(|own| is_untouched(&own.system))
    }

    /// The results of the systems that count, among the attacks or on the original speech.
    pub(super) fn counted<'a>(
        &'a self,
        report: &'a Report,
    ) -> impl Iterator<Item = &'a ResultMetrics> {
        report
            .results()
            .filter(|result| self.counts(&result.system))
    }

    /// The result with the lowest EER, over all attackers, enrolment sizes and systems that
    /// [count](Self::counts).
    pub fn strongest(&self) -> Option<&ResultMetrics> {
        self.counted(&self.attacks)
            .min_by(|a, b| a.eer.total_cmp(&b.eer))
    }

    /// The strongest attack at the smallest enrolment size, at which most speakers have trials.
    pub fn widest(&self) -> Option<&ResultMetrics> {
        let results = self.counted(&self.attacks);
        results.min_by(|a, b| {
            a.enrol_sides
                .cmp(&b.enrol_sides)
                .then(a.eer.total_cmp(&b.eer))
        })
    }

    /// The headline, any warnings about the scores, and the main tables, for a terminal.
    pub fn table(&self) -> String {
        let Some(strongest) = self.strongest() else {
            return String::new();
        };
        let mut attack = Vec::from_iter(self.attacks.results());
        attack.retain(|result| result.attacker == strongest.attacker);
        let mut opening = vec![
            tables::headline(self, strongest),
            tables::worst_figures(self),
        ];
        opening.extend(tables::untouched(self));
        opening.extend(self.attacks.notes());
        let mut parts = vec![
            String::from_iter(opening.iter().map(|line| paragraph(line))),
            tables::error_rates(self, &Vec::from_iter(self.original.results())).text(),
        ];
        let groups = tables::group_rows(self);
        parts.extend((!groups.is_empty()).then(|| tables::group_error_rates(self, &groups).text()));
        parts.push(tables::disclosure(&attack).text());
        if let Some(widest) = self.widest().filter(|_| !self.speakers.is_empty()) {
            let most = &self.speakers[..self.speakers.len().min(SPEAKERS_PRINTED)];
            parts.push(paragraph(&tables::found_by(self, widest)) + &tables::speakers(most).text());
        }
        parts.join("\n")
    }

    /// The content of `metrics.json`.
    pub fn json(&self, provenance: &Provenance) -> String {
        pretty(&AuditFile {
            strongest: self.strongest(),
            attacks: self.attacks.metrics_file(provenance),
            original: self.original.results().collect(),
            speakers: &self.speakers,
            untouched: &self.untouched,
        })
    }

    /// `metrics.json`, `report.html`, `det.svg`, `plots/identification.svg`, and the results and the
    /// speakers in `tables/`.
    pub fn files(&self, provenance: &Provenance) -> Vec<File> {
        let attacks = self.attacks.for_display();
        let renamed = self.attacks.results().zip(attacks.results());
        let untouched = renamed.filter(|(full, _)| self.untouched.contains(&full.system));
        let shown = Self {
            untouched: distinct(untouched.map(|(_, short)| short.system.clone())),
            attacks,
            original: self.original.for_display(),
            speakers: self.speakers.clone(),
        };
        let Some(strongest) = shown.strongest() else {
            return self.attacks.files(provenance);
        };
        let figures = AuditFigures::new(&shown.attacks, strongest);
        let html = page::audit(&shown, strongest, &figures, provenance);
        let sheets = vec![
            ("det.svg".into(), &figures.det[..]),
            ("plots/identification.svg".into(), &figures.identification),
        ];
        let mut files = shown
            .attacks
            .with_tables(self.json(provenance), html, sheets);
        files.push(File {
            name: "tables/speakers.csv".into(),
            content: self.speakers_csv(),
        });
        files
    }

    /// A row for each speaker, with a column for each system's rate.
    fn speakers_csv(&self) -> String {
        let mut systems =
            Vec::from_iter(self.speakers.iter().take(1).flat_map(|own| &own.evidence));
        systems.sort_by_key(|each| &each.system);
        let mut header = Vec::from(["speaker", "trials", "top1", "margin"].map(String::from));
        header.extend(systems.iter().map(|each| format!("top1.{}", each.system)));
        let mut text = csv_row(&header);
        for own in &self.speakers {
            let mut evidence = Vec::from_iter(&own.evidence);
            evidence.sort_by_key(|each| &each.system);
            let mut cells = vec![own.speaker.clone(), own.trials.to_string()];
            cells.extend([own.top1, own.margin].map(|value| value.to_string()));
            cells.extend(evidence.iter().map(|each| each.top1.to_string()));
            text += &csv_row(&cells);
        }
        text
    }
}
