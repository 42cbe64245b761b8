//! Markup inside text: tags, voices, character references and the colours of a terminal.

use std::borrow::Cow;

use quick_xml::escape::{resolve_html5_entity, unescape_with};

use super::names::is_listed;

/// The longest tag or character reference, in bytes. A longer one is text.
const LONGEST_MARKUP: usize = 300;

/// One line's text in one voice.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Voiced {
    pub voice: Option<String>,
    pub text: String,
}

/// A cue's text without tags, cut at each line end and each change of voice.
pub(super) fn voices(cue: &str) -> Vec<Voiced> {
    let mut parts = Vec::new();
    let (mut voice, mut text) = (None, String::new());
    let mut finish = |voice: &Option<String>, text: &mut String| {
        let text = std::mem::take(text)
            .trim_end()
            .replace('\u{a0}', " ")
            .replace("\\N", " ")
            .replace("\\h", " ");
        if !text.trim().is_empty() {
            let voice = voice.clone();
            parts.push(Voiced { voice, text });
        }
    };
    // Ruby text is a second spelling of the words before it.
    let mut is_ruby_text = false;
    let mut rest = cue;
    while let Some(first) = rest.chars().next() {
        // An unknown tag that starts a line stays, since it may be a name.
        let is_markup = |tag: &&str| !text.is_empty() || first == '{' || is_known(tag);
        let Some(tag) = tag(rest).filter(is_markup) else {
            rest = &rest[first.len_utf8()..];
            if first == '\n' {
                finish(&voice, &mut text);
            } else if !is_ruby_text {
                text.push(first);
            }
            continue;
        };
        rest = &rest[tag.len() + "<>".len()..];
        let (name, annotation) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        match name.split('.').next().unwrap_or_default() {
            "v" | "/v" => {
                finish(&voice, &mut text);
                voice = Some(resolve_references(annotation.trim())).filter(|name| !name.is_empty());
            }
            "br" | "br/" | "BR" => finish(&voice, &mut text),
            "rt" => is_ruby_text = true,
            "/rt" | "/ruby" => is_ruby_text = false,
            _ => {}
        }
    }
    finish(&voice, &mut text);
    parts
}

/// Whether a tag closes an element, is a time, or is one that subtitles use.
fn is_known(tag: &str) -> bool {
    const NAMES: &str = "b br c div em font i lang p rt ruby s span strong u v";
    let name = tag.split([' ', '\t', '.', '/']).next().unwrap_or_default();
    name.is_empty() || name.contains(':') || is_listed(NAMES, name)
}

/// Whether a text closes an element, as `</p>` does. The sentence marker `</s>` is a token.
pub(super) fn has_closing_tag(text: &str) -> bool {
    let mut tags = text
        .match_indices("</")
        .filter_map(|(at, _)| tag(&text[at..]));
    tags.any(|tag| !tag.eq_ignore_ascii_case("/s"))
}

/// The inside of the `<tag>` or `{\override}` that a text starts with.
fn tag(text: &str) -> Option<&str> {
    let near = &text[..text.floor_char_boundary(LONGEST_MARKUP)];
    let (inside, _) = match near.strip_prefix('<') {
        Some(rest) => rest.split_once('>')?,
        None => near.strip_prefix('{')?.split_once('}')?,
    };
    let is_tag = if near.starts_with('<') {
        inside.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
    } else {
        inside.starts_with('\\') || ["b", "i", "u"].contains(&inside.trim_start_matches('/'))
    };
    is_tag.then_some(inside)
}

/// Resolves references such as `&amp;`, and drops marks of direction. A lone `&` stays.
pub(super) fn resolve_references(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let resolved = part.split_once(';').and_then(|(name, rest)| {
            let reference = format!("&{name};");
            Some(
                unescape_with(&reference, resolve_html5_entity)
                    .ok()?
                    .into_owned()
                    + rest,
            )
        });
        plain += &resolved.unwrap_or_else(|| format!("&{part}"));
    }
    plain.replace(['\u{200e}', '\u{200f}'], "")
}

/// The text without a terminal's colour codes, which whisper.cpp prints on request.
pub(super) fn without_colours(text: &str) -> Cow<'_, str> {
    const OPENING: &str = "\x1b[";
    if !text.contains(OPENING) {
        return Cow::Borrowed(text);
    }
    let mut parts = text.split(OPENING);
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after_numbers = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        plain += after_numbers.strip_prefix('m').unwrap_or(part);
    }
    Cow::Owned(plain)
}
