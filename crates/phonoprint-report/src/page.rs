//! The sections of `report.html`.

use eval_metrics::Bootstrap;
use maud::{Markup, html};

use crate::grid::Grid;
use crate::html::{caveats, document};
use crate::plot::{Figures, Panel, ResultPanels};
use crate::text::{counted, distinct, percent, printable};
use crate::validation::ByCondition;
use crate::{Comparison, Provenance, Report, ResultMetrics, Skipped, tables};

/// A section with nothing to show is `None`, and is left out of the page and its contents.
pub(crate) fn report(
    report: &Report,
    figures: &Figures,
    comparisons: &[Comparison],
    provenance: &Provenance,
) -> String {
    let best = report.best();
    let enrolment = gallery(&figures.enrolment, ENROLMENT);
    let pairs = paired(comparisons, &best);
    let scores = per_result(figures, &best, SCORES, |panels| &panels.distribution);
    let tippett = per_result(figures, &best, TIPPETT, |panels| &panels.tippett);
    let sections = [
        (
            "table",
            "Table",
            report.laid_out().map(|table| table.html()),
        ),
        ("results", "Results", Some(results(report, &best))),
        ("det", "DET curves", gallery(&figures.det, DET)),
        ("enrolment", "Enrolment size", enrolment),
        ("sweeps", "Swept values", gallery(&figures.sweeps, SWEEPS)),
        ("comparisons", "Paired comparisons", pairs),
        ("groups", "Results by group", groups(report)),
        (
            "conditions",
            "Ratios by condition",
            ByCondition::html(&report.conditions),
        ),
        ("scores", "Score distributions", scores),
        ("tippett", "Tippett plots", tippett),
        ("cllr", "Cllr against minCllr", gallery(&figures.cllr, CLLR)),
        ("run", "What was run", what_was_run(provenance)),
    ];
    let body = with_contents(&sections, report, provenance);
    match provenance.title.as_str() {
        "" => document("Speaker verification report", body),
        title => document(&printable(title), body),
    }
}

/// Links to the `sections`, the caveats, and then the sections, each an id, a heading and any content.
pub(crate) fn with_contents(
    sections: &[(&str, &str, Option<Markup>)],
    report: &Report,
    provenance: &Provenance,
) -> Markup {
    html! {
        nav { @for (id, heading, content) in sections {
            @if content.is_some() { a href={ "#" (id) } { (heading) } }
        } }
        (caveats(&[provenance.notes.clone(), report.notes()].concat()))
        @if !provenance.skipped.is_empty() {
            aside.notes { p {
                a href="#skipped" { (counted(Skipped::count_inputs(&provenance.skipped), "input")) }
                " took no part in these results."
            } }
        }
        @for (id, heading, content) in sections {
            @if let Some(content) = content { section id=(id) { h2 { (heading) } (content) } }
        }
    }
}

/// With more results than this, the panels of all but the best are folded away.
const MOST_UNFOLDED: usize = 6;

pub(crate) const DET: &str = "Each curve shows the errors that a system trades as its threshold moves. \
    Nearer the lower left is better, and the dot on the diagonal is the EER. \
    The axes are normal deviates; steps mean that few errors are left.";
const ENROLMENT: &str = "How errors change as speakers are enrolled on more sides. \
    Vertical bars, where drawn, are 95% intervals. Each size has its own set of trials.";
const SWEEPS: &str = "How errors change with each swept number, with a line for each setting of the other \
    keys. Vertical bars, where drawn, are 95% intervals. The lowest point was picked on these very \
    trials, so its error rate is optimistic.";
const SCORES: &str = "Each class is scaled to the same area. Errors come from where they overlap.";
const TIPPETT: &str = "The share of trials that reach each likelihood ratio. Same-speaker trials \
    left of 0 and different-speaker trials right of it are misleading evidence. Where the axis \
    says that scores are not calibrated, only the gap between the curves has meaning: neither 0 \
    nor any other value is a strength of evidence.";
const CLLR: &str = "Cllr is the cost of believing the scores as likelihood ratios: 0 is perfect, \
    and 1 is no better than saying nothing. minCllr is what the best calibration would leave. \
    Judge uncalibrated scores by minCllr alone.";

fn results(report: &Report, best: &[&ResultMetrics]) -> Markup {
    let rows = report.by_size();
    let has_rivals = rows.len() > best.len();
    html! {
        @if let Some(lowest) = best.iter().min_by(|a, b| a.eer.total_cmp(&b.eer)) {
            p.lead {
                @if rows.len() > 1 { "The lowest equal error rate is " } @else { "The equal error rate is " }
                strong { (percent(lowest.eer)) "%" }
                (lowest.eer_interval_in_words())
                ", for " (printable(&lowest.label())) "."
            }
        }
        (tables::results(rows.clone()).html(|row| (has_rivals && best.contains(&row)).then_some("best")))
        p.small {
            "Lower is better for every rate and cost. "
            @if has_rivals { "Bold marks the lowest EER at each enrolment size. " }
            @if rows.iter().any(|result| result.intervals.is_some()) {
                "Intervals come from " (Bootstrap::default().replicates) " resamples of the speakers."
            } @else {
                "There are no intervals: they need the speakers of each trial, and enough of them."
            }
            @for line in report.footnotes() { br; (line) }
        }
        (full_names(report))
    }
}

/// The names that commands and files use, where the page has shorter ones.
fn full_names(report: &Report) -> Markup {
    let both = report
        .evaluations
        .iter()
        .map(|each| [&each.metrics.system, &each.full_name]);
    let changed = distinct(both.filter(|[short, full]| short != full));
    html! {
        @if !changed.is_empty() {
            details {
                summary { "The systems' full names" }
                dl { @for [short, full] in changed { dt { (printable(short)) } dd { code { (printable(full)) } } } }
            }
        }
    }
}

fn paired(comparisons: &[Comparison], best: &[&ResultMetrics]) -> Option<Markup> {
    let (against_best, others): (Vec<_>, Vec<_>) = comparisons
        .iter()
        .partition(|pair| pair.is_against_one_of(best));
    let unclear = |pair: &Comparison| pair.intervals.eer.contains(0.0).then_some("unclear");
    let table = |rows: &[&Comparison]| tables::comparisons(rows.iter().copied()).html(unclear);
    (!comparisons.is_empty()).then(|| {
        html! {
            p {
                "Each system minus the best at its enrolment size, on the same trials and the same \
                 resamples of speakers. A difference is clear when its interval excludes 0. \
                 Among many pairs of equal systems, about 1 in 20 looks clear by chance."
            }
            @if !against_best.is_empty() { (table(&against_best)) }
            @if !others.is_empty() {
                details { summary { (counted(others.len(), "other pair")) } (table(&others)) }
            }
        }
    })
}

fn groups(report: &Report) -> Option<Markup> {
    let grid = tables::groups(report.results()).if_any()?;
    Some(html! {
        p { "Each group's trials alone, at its own best threshold; minDCF at " (report.costs) "." }
        (grid.scrolling(|(result, group)| (result.groups.last() != Some(group)).then_some("continues")))
    })
}

pub(crate) fn gallery(panels: &[Panel], caption: &str) -> Option<Markup> {
    (!panels.is_empty()).then(|| html! { p { (caption) } (side_by_side(panels)) })
}

/// With many results, only the best at each size are shown at first.
fn per_result(
    figures: &Figures,
    best: &[&ResultMetrics],
    caption: &str,
    panel: for<'p> fn(&'p ResultPanels) -> &'p Panel,
) -> Option<Markup> {
    let all = &figures.per_result;
    let (shown, folded): (Vec<_>, Vec<_>) = all
        .iter()
        .partition(|each| all.len() <= MOST_UNFOLDED || best.contains(&each.result));
    (!all.is_empty()).then(|| {
        html! {
            p { (caption) @if !folded.is_empty() { " The best system at each size comes first." } }
            (side_by_side(shown.into_iter().map(panel)))
            @if !folded.is_empty() {
                details {
                    summary { (counted(folded.len(), "other result")) }
                    (side_by_side(folded.into_iter().map(panel)))
                }
            }
        }
    })
}

fn side_by_side<'a>(panels: impl IntoIterator<Item = &'a Panel>) -> Markup {
    html! { .figures { @for panel in panels { (panel.svg()) } } }
}

pub(crate) fn what_was_run(provenance: &Provenance) -> Option<Markup> {
    let (facts, skipped, config) = (&provenance.facts, &provenance.skipped, &provenance.config);
    (!facts.is_empty() || !skipped.is_empty() || config.is_some()).then(|| {
        let skipped_table = Grid::new(skipped)
            .words("Input", |each| each.input.clone())
            .words("Reason", |each| each.reason.clone());
        html! {
            dl { @for (name, value) in facts { dt { (printable(name)) } dd { (printable(value)) } } }
            @if !skipped.is_empty() {
                h3 #skipped { "Skipped inputs" }
                (skipped_table.scrolling(|_| None))
            }
            @if let Some(config) = config {
                details {
                    summary { "The config, with every default filled in" }
                    pre { @for line in config.lines() { (printable(line)) "\n" } }
                }
            }
        }
    })
}
