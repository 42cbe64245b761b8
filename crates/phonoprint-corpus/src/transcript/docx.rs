//! The text of a Word document: a line for each paragraph or row of a table, with a tab between
//! cells. Tracked changes are read as accepted. Headers, footnotes and comments are other parts of
//! the archive, and are not read.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::numbering::{ListLevel, WordedLists};
use super::xml::{Node, walk};
use crate::error::{SPLIT, check_limit};
use crate::limits::{GZIP_ALLOWANCE_BYTES, MAX_GZIP_RATIO, MAX_WHOLE_FILE_BYTES};
use crate::{Error, Result, decode_text};

pub(super) const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const REMEDY: &str = "save it from Word as .docx or as plain text";

/// Elements whose content is not the running text: deletions, the old place of moved text, former
/// formatting, tab stops, text boxes with their second copies, and phonetic guides.
const SKIPPED: [&str; 8] = [
    "del",
    "moveFrom",
    "rPrChange",
    "pPrChange",
    "tabs",
    "txbxContent",
    "Fallback",
    "rt",
];

pub(super) fn text(bytes: &[u8]) -> Result<String> {
    // Word on the web numbers the part.
    let document = part(bytes, &["word/document.xml", "word/document2.xml"])?;
    let document = document.ok_or_else(|| damaged(&"it has no `word/document.xml`"))?;
    // A line of the XML means nothing to the document's author.
    let without_line = |error: Error| Error::new(error.cause(), error.remedy());
    let mut page = Page::default();
    if let Some(numbering) = part(bytes, &["word/numbering.xml"])? {
        for xml in [numbering]
            .into_iter()
            .chain(part(bytes, &["word/styles.xml"])?)
        {
            page.worded_lists.add(&xml).map_err(without_line)?;
        }
    }
    walk(&document, |node, _| page.visit(node)).map_err(without_line)?;
    if let Some(line) = page.first_labelled_line {
        let cause = "Word's automatic numbering labels this paragraph, perhaps with its speaker";
        let remedy = "save it from Word as plain text, which writes the labels out";
        return Err(Error::new(cause, remedy).at_line(line));
    }
    Ok(page.text)
}

fn damaged(cause: &dyn std::fmt::Display) -> Error {
    Error::new(
        format!("the file is a zip archive but not a valid .docx: {cause}"),
        REMEDY,
    )
}

/// The XML of the first of these parts that the archive has.
fn part(bytes: &[u8], names: &[&str]) -> Result<Option<String>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let Some(index) = names.iter().find_map(|name| archive.index_for_name(name)) else {
        return Ok(None);
    };
    let part = archive.by_index(index).map_err(|error| damaged(&error))?;
    let in_proportion = GZIP_ALLOWANCE_BYTES + bytes.len() as u64 * MAX_GZIP_RATIO;
    let limit = in_proportion.min(MAX_WHOLE_FILE_BYTES);
    let mut xml = Vec::new();
    part.take(limit + 1)
        .read_to_end(&mut xml)
        .map_err(|error| damaged(&error))?;
    check_limit(
        xml.len() as u64,
        limit,
        "bytes for a .docx of this size",
        SPLIT,
    )?;
    decode_text(&xml).map(Some)
}

#[derive(Default)]
struct Page {
    text: String,
    /// The cells of each row that is open. A table may lie in a cell of another.
    rows: Vec<Vec<String>>,
    /// How many elements are open inside a skipped one, itself included.
    skipped_depth: usize,
    is_in_text: bool,
    is_in_paragraph_properties: bool,
    /// Whether the paragraph's end was deleted, so that it runs on into the next.
    runs_on: bool,
    /// Whether the run is hidden text.
    is_hidden: bool,
    worded_lists: WordedLists,
    list_level: ListLevel,
    /// The first line to which automatic numbering adds words.
    first_labelled_line: Option<usize>,
}

impl Page {
    fn visit(&mut self, node: Node<'_>) -> Result<()> {
        const DEEPEST_TABLE: usize = 16;
        match node {
            Node::Open(..) if self.skipped_depth > 0 => self.skipped_depth += 1,
            Node::Close(_) if self.skipped_depth > 0 => self.skipped_depth -= 1,
            Node::Text(_) if self.skipped_depth > 0 => {}
            Node::Open(name, _) if SKIPPED.contains(&name) => {
                self.runs_on |= name == "del" && self.is_in_paragraph_properties;
                self.skipped_depth = 1;
            }
            Node::Open("altChunk", _) => {
                return Err(Error::new(
                    "the document embeds another file's text",
                    REMEDY,
                ));
            }
            Node::Open("pPr", _) => {
                self.is_in_paragraph_properties = true;
                self.list_level = ListLevel::default();
            }
            Node::Open(name @ ("ilvl" | "numId" | "pStyle"), attributes) => {
                self.note_numbering(name, attributes.get("val")?.unwrap_or_default());
            }
            Node::Close("pPr") => self.is_in_paragraph_properties = false,
            Node::Open("r", _) | Node::Close("r") => self.is_hidden = false,
            Node::Open("vanish", attributes) => {
                self.is_hidden = !matches!(attributes.get("val")?.as_deref(), Some("0" | "false"));
            }
            Node::Open("t", _) => self.is_in_text = true,
            Node::Close("t") => self.is_in_text = false,
            Node::Text(text) if self.is_in_text && !self.is_hidden => self.write(text),
            Node::Open("tab" | "ptab", _) => self.write("\t"),
            Node::Open("br" | "cr", _) => self.write("\n"),
            Node::Open("noBreakHyphen", _) => self.write("-"),
            Node::Close("p") if self.runs_on => self.runs_on = false,
            Node::Close("p") => self.write("\n"),
            Node::Open("tr", _) => {
                self.rows.push(Vec::new());
                check_limit(
                    self.rows.len(),
                    DEEPEST_TABLE,
                    "tables within tables",
                    REMEDY,
                )?;
            }
            Node::Open("tc", _) => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(String::new());
                }
            }
            Node::Close("tr") => self.finish_row(),
            _ => {}
        }
        Ok(())
    }

    fn note_numbering(&mut self, property: &str, value: String) {
        let is_labelled = match property {
            "ilvl" => return self.list_level.set_level(value),
            "numId" => {
                self.list_level.list = value;
                self.worded_lists.has_level(&self.list_level)
            }
            _ => self.worded_lists.has_style(&value),
        };
        if is_labelled {
            self.first_labelled_line
                .get_or_insert_with(|| self.text.matches('\n').count() + 1);
        }
    }

    fn write(&mut self, text: &str) {
        let cell = self.rows.last_mut().and_then(|row| row.last_mut());
        cell.unwrap_or(&mut self.text).push_str(text);
    }

    /// A row of one cell is only a frame, so its paragraphs stay lines.
    fn finish_row(&mut self) {
        let mut cells = self.rows.pop().unwrap_or_default();
        if cells.len() > 1 {
            for cell in &mut cells {
                *cell = cell.trim().replace(['\n', '\t'], " ");
            }
        }
        self.write(cells.join("\t").trim_end_matches('\n'));
        self.write("\n");
    }
}
