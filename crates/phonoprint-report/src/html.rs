//! Self-contained HTML: no scripts, and nothing fetched.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::text::printable;

/// A whole page. `title` must be [`printable`].
pub(crate) fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) " · phonoprint" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main { h1 { (title) } (body) } }
        }
    };
    page.into_string() + "\n"
}

/// A box of caveats, if there are any.
pub(crate) fn caveats(notes: &[String]) -> Markup {
    html! {
        @if !notes.is_empty() {
            aside.notes { @for note in notes { p { (printable(note)) } } }
        }
    }
}
