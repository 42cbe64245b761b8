//! XML as a stream of nodes. Nothing recurses and no declared entity is expanded, so the work is
//! linear in the text.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::error::Place;
use crate::{Error, Result};

/// Elements are named without their namespace's prefix.
pub(super) enum Node<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub(super) struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    /// The value of an attribute, unless it is absent or empty.
    pub fn get(&self, name: &str) -> Result<Option<String>> {
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            if attribute.key.local_name().as_ref() == name.as_bytes() {
                let value = String::from_utf8_lossy(&attribute.value);
                let value = unescape(&value).map_err(damaged)?.into_owned();
                return Ok(Some(value).filter(|value| !value.is_empty()));
            }
        }
        Ok(None)
    }
}

/// Hands each node to `visit`, with its line.
pub(super) fn walk(text: &str, mut visit: impl FnMut(Node<'_>, usize) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut line, mut counted, mut depth) = (1, 0, 0_usize);
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..position]).count();
        counted = position;
        let visited = match reader.read_event().map_err(damaged).at_line(line)? {
            Event::Start(start) => {
                depth += 1;
                let name = start.local_name();
                visit(
                    Node::Open(&String::from_utf8_lossy(name.as_ref()), Attributes(&start)),
                    line,
                )
            }
            Event::End(end) => {
                depth = depth.saturating_sub(1);
                visit(
                    Node::Close(&String::from_utf8_lossy(end.local_name().as_ref())),
                    line,
                )
            }
            Event::Text(text) => visit(Node::Text(&String::from_utf8_lossy(&text)), line),
            Event::CData(text) => visit(Node::Text(&String::from_utf8_lossy(&text)), line),
            Event::GeneralRef(name) => {
                match unescape(&format!("&{};", String::from_utf8_lossy(&name))) {
                    Ok(text) => visit(Node::Text(&text), line),
                    Err(error) => Err(damaged(error)),
                }
            }
            Event::DocType(_) => Err(Error::new(
                "the XML declares a document type, which is not read",
                "save it again from the program that made it",
            )),
            Event::Eof if depth > 0 => Err(damaged("an element is never closed")),
            Event::Eof => return Ok(()),
            Event::Empty(_) | Event::Comment(_) | Event::Decl(_) | Event::PI(_) => Ok(()),
        };
        visited.at_line(line)?;
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = format!("the XML is cut short or damaged: {cause}");
    Error::new(cause, "save it again from the program that made it")
}
