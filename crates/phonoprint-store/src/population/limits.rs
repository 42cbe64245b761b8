//! What to tell a user whom the bounds of a ratio hold back.

use phonoprint_report::in_numbers;
use phonoprint_systems::MOST_TRIED_SIDES;

use crate::disk::format::BackgroundSummary;

/// The speakers whom a ratio's bounds rest on.
struct Basis {
    speakers: usize,
    /// Follows "speakers", and is empty if they are the whole background's.
    in_group: &'static str,
}

impl BackgroundSummary {
    /// For a ratio that is at a bound of `group`.
    pub fn note_on_limit(&self, llr: f64, group: Option<&str>) -> String {
        let Basis { speakers, in_group } = self.basis(group);
        format!(
            "The ratio is limited to {}, since a background of {speakers} speakers{in_group} cannot test a \
             stronger one. That is no sign that the evidence is stronger.",
            in_numbers(llr),
        )
    }

    /// How large a background must be for the `upper` bound of `group` to reach the `needed` log ratio.
    ///
    /// The bound grows about as the pairs of speakers that are tried do, which is as their square.
    pub fn size_for(&self, needed: f64, upper: f64, group: Option<&str>) -> String {
        let Basis {
            speakers: present,
            in_group,
        } = self.basis(group);
        let tried_share = (MOST_TRIED_SIDES as f64 / self.sides as f64).min(1.0);
        let speakers = (present as f64 * tried_share * ((needed - upper) / 2.0).exp()).ceil();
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
        } else if sides_each < self.sides as f64 / self.speakers as f64 {
            format!(
                "{gap} It needs roughly {speakers} speakers or more{in_group}, with at most {sides_each} sides each."
            )
        } else {
            format!(
                "{gap} It needs roughly {speakers} speakers or more{in_group}, where this one has {present}."
            )
        }
    }

    fn basis(&self, group: Option<&str>) -> Basis {
        match group.and_then(|group| self.group_speakers.get(group)) {
            Some(&speakers) => Basis {
                speakers,
                in_group: " in this group",
            },
            None => Basis {
                speakers: self.speakers,
                in_group: "",
            },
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
            group_speakers: [("f".into(), 5)].into(),
            ..Default::default()
        };
        let advice = |ratio: f64| background.size_for(ratio.ln(), 50_f64.ln(), None);
        assert!(advice(199.0).ends_with("roughly 60 speakers or more, where this one has 30."));
        assert!(
            advice(4999.0).ends_with("roughly 300 speakers or more, with at most 6 sides each.")
        );
        let of_group = background.size_for(8.9_f64.ln(), 0.0, Some("f"));
        assert!(of_group.ends_with("15 speakers or more in this group, where this one has 5."));
        assert!(advice(1e6).contains("No background"));
    }
}
