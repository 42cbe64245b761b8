//! What to tell a user whom the bounds of a ratio hold back.

use phonoprint_report::in_numbers;
use phonoprint_systems::MOST_TRIED_SIDES;

use crate::format::BackgroundSummary;

impl BackgroundSummary {
    /// For a ratio that is at a bound.
    pub fn note_on_limit(&self, llr: f64) -> String {
        format!(
            "The ratio is limited to {}, since a background of {} speakers cannot test a stronger one. That is \
             no sign that the evidence is stronger.",
            in_numbers(llr),
            self.speakers
        )
    }

    /// How large a background must be for its `upper` bound to reach the `needed` log ratio.
    ///
    /// The bound grows at best as the pairs of speakers that are tried do, which is as their square.
    pub fn size_for(&self, needed: f64, upper: f64) -> String {
        let tried_share = (MOST_TRIED_SIDES as f64 / self.sides as f64).min(1.0);
        let speakers = (self.speakers as f64 * tried_share * ((needed - upper) / 2.0).exp()).ceil();
        let sides_each = (MOST_TRIED_SIDES as f64 / speakers).floor();
        let gap = format!(
            "That takes a ratio of {}, and this background supports at most {}.",
            in_numbers(needed),
            in_numbers(upper)
        );
        if sides_each < 2.0 {
            format!(
                "{gap} No background can reach it, since a calibration tries only {MOST_TRIED_SIDES} sides."
            )
        } else if speakers * self.sides as f64 / self.speakers as f64 > MOST_TRIED_SIDES as f64 {
            format!(
                "{gap} It needs roughly {speakers} speakers or more, with at most {sides_each} sides each."
            )
        } else {
            format!(
                "{gap} It needs roughly {speakers} speakers or more, where this one has {}.",
                self.speakers
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_speakers_needed_grow_as_the_root_of_the_ratio() {
        let background = BackgroundSummary {
            speakers: 30,
            sides: 300,
            ..Default::default()
        };
        let advice = |ratio: f64| background.size_for(ratio.ln(), 50_f64.ln());
        assert!(advice(199.0).ends_with("roughly 60 speakers or more, where this one has 30."));
        assert!(
            advice(4999.0).ends_with("roughly 300 speakers or more, with at most 6 sides each.")
        );
        assert!(advice(1e6).contains("No background"));
    }
}
