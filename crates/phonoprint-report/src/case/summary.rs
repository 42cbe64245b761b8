//! The five sentences with which a case report opens. They are for a reader who knows nothing of the field.

use super::content::{Case, Conclusion, Role};
use crate::ratio::{NO_SUPPORT, in_numbers, in_words};
use crate::validation::AsStrong;

pub(super) fn sentences(case: &Case, conclusion: &Conclusion) -> [String; 5] {
    let (llr, times) = (conclusion.llr, in_numbers(conclusion.llr.abs()));
    let others = match conclusion.references {
        Some(references) => format!(
            "like the {} other people who were used for comparison",
            references.0.len()
        ),
        None => "like the people whose speech the program was trained on".into(),
    };
    let (one, two) = (
        "if one person spoke both",
        format!("if the speaker in question is someone else, {others}"),
    );
    let found = "The similarities and differences that it measured are about";
    let result = match llr {
        _ if times == "1.0" => format!("{found} as likely {one} as they are {two}."),
        0.0.. => format!("{found} {times} times as likely {one} as they are {two}."),
        _ => format!("{found} {times} times as likely {two}, as they are {one}."),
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
        "The result is not the chance that one person spoke both, because that also depends on all the other evidence \
         in the case.".into(),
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
        bounds: [least, greatest],
        ..
    }: &Conclusion,
) -> String {
    if verbal.is_none() {
        return "That figure may be too strong, because the program could not learn how much one person’s speech changes from day to day.".into();
    } else if llr.abs() < NO_SUPPORT.ln() {
        return "So small a difference does not help to decide the question either way.".into();
    }
    let interval = interval.map(|ends| ends.map(|end| end.clamp(least, greatest)));
    let doubt = match interval.map(|[low, high]| if llr > 0.0 { low } else { -high }) {
        Some(weakest) if weakest <= 0.0 => {
            ", but it could have pointed the other way if different people had been used for comparison".into()
        }
        Some(weakest) if in_numbers(weakest) != in_numbers(llr.abs()) => format!(
            ", and the figure could have been as low as {} if different people had been used for comparison",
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
        "samples of two different people"
    } else {
        "two samples of one person"
    };
    let wrong: AsStrong = validation.as_strong(llr < 0.0);
    format!(
        "In tests where the truth was known, {who} gave a result at least this strong in {wrong}."
    )
}
