//! The five sentences with which a case report opens. They are for a reader who knows nothing of the field.

use super::content::{Case, Conclusion, Role};
use crate::ratio::{NO_SUPPORT, in_numbers, in_words};
use crate::validation::AsStrong;

pub(super) fn sentences(case: &Case, conclusion: &Conclusion) -> [String; 5] {
    let (llr, times) = (conclusion.llr, in_numbers(conclusion.llr.abs()));
    let others = match conclusion.references {
        Some(references) => format!(
            "like the {} other people whom it was given for comparison",
            references.0.len()
        ),
        None => "like the people whom it was set up with".into(),
    };
    let (one, two) = (
        "if one person spoke both",
        format!("if the speaker in question is someone else, {others}"),
    );
    let result = match llr {
        _ if times == "1.0" => format!("What it found is about as likely {one} as it is {two}."),
        0.0.. => format!("What it found is about {times} times as likely {one} as it is {two}."),
        _ => format!("What it found is about {times} times as likely {two}, as it is {one}."),
    };
    [
        format!(
            "A computer program compared speech by a known person ({}) with speech whose speaker is in question ({}).",
            names(case, Role::Known),
            names(case, Role::Questioned)
        ),
        result,
        strength(conclusion),
        errors(case, llr),
        "The result does not say how likely it is that one person spoke both, which depends on all the other evidence too.".into(),
    ]
}

/// The exhibits of one role, or else their files.
fn names(case: &Case, role: Role) -> String {
    let inputs = Vec::from_iter(case.inputs.iter().filter(|input| input.role == role));
    let names = inputs.iter().map(|input| match &input.exhibit {
        Some(exhibit) => format!("exhibit {exhibit}"),
        None => input
            .file
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default()
            .into(),
    });
    match inputs.len() {
        ..=3 => Vec::from_iter(names).join(", "),
        count => format!("{count} files"),
    }
}

fn strength(
    &Conclusion {
        llr,
        interval,
        verbal,
        ..
    }: &Conclusion,
) -> String {
    if verbal.is_none() {
        return "That figure may be too strong, because the program could not learn how much one person’s speech changes from day to day.".into();
    } else if llr.abs() < NO_SUPPORT.ln() {
        return "So small a difference does not help to decide the question either way.".into();
    }
    let doubt = match interval.map(|[low, high]| if llr > 0.0 { low } else { -high }) {
        Some(weakest) if weakest <= 0.0 => {
            ", but with other people for comparison it could have pointed the other way".into()
        }
        Some(weakest) if in_numbers(weakest) != in_numbers(llr.abs()) => format!(
            ", and with other people for comparison the figure could have been as low as {}",
            in_numbers(weakest)
        ),
        _ => String::new(),
    };
    format!(
        "On a scale that runs from weak to extremely strong, this is {}{doubt}.",
        in_words(llr)
    )
}

fn errors(case: &Case, llr: f64) -> String {
    let Some(validation) = &case.validation else {
        return "The program has no tests that show how often such a result is wrong.".into();
    };
    if validation.is_nearly_useless() {
        return "In tests on similar material the program did little or no better than guessing, so this result should not be relied on.".into();
    } else if llr.abs() < NO_SUPPORT.ln() {
        return "Such a result is no sign that the speakers differ, and no sign that they are the same.".into();
    }
    let who = if llr > 0.0 {
        "two different people"
    } else {
        "two samples of one person"
    };
    let wrong: AsStrong = validation.as_strong(llr < 0.0);
    format!(
        "In tests where the truth was known, {who} gave a result at least this strong in {wrong}."
    )
}
