//! Word's automatic numbering, which can show a name or `Q.` that the document's text lacks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::xml::{Node, walk};
use crate::Result;

/// A paragraph's place in a list.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct ListLevel {
    pub list: String,
    /// Empty for the first level.
    pub level: String,
}

/// The lists and styles whose automatic labels are more than a number or a bullet.
#[derive(Default)]
pub(super) struct WordedLists {
    /// The levels of definitions that have such a label.
    levels: FxHashSet<ListLevel>,
    /// The definition of each list.
    definitions: FxHashMap<String, String>,
    styles: FxHashSet<String>,
}

impl WordedLists {
    /// Takes the XML of the numbering and then that of the styles.
    pub fn add(&mut self, xml: &str) -> Result<()> {
        let (mut place, mut style) = (ListLevel::default(), None);
        walk(xml, |node, _| {
            let Node::Open(name, attributes) = node else {
                return Ok(());
            };
            let get = |name| attributes.get(name).map(Option::unwrap_or_default);
            match name {
                "abstractNum" => place.list = format!("definition {}", get("abstractNumId")?),
                "num" => place.list = get("numId")?,
                "abstractNumId" => {
                    let definition = format!("definition {}", get("val")?);
                    self.definitions.insert(place.list.clone(), definition);
                }
                "lvl" => place.set_level(get("ilvl")?),
                "lvlText" if is_worded(&get("val")?) => drop(self.levels.insert(place.clone())),
                "style" => (place, style) = (ListLevel::default(), Some(get("styleId")?)),
                "ilvl" => place.set_level(get("val")?),
                "numId" => {
                    place.list = get("val")?;
                    if self.has_level(&place) {
                        self.styles.extend(style.clone());
                    }
                }
                _ => {}
            }
            Ok(())
        })
    }

    pub fn has_level(&self, place: &ListLevel) -> bool {
        let defined = self.definitions.get(&place.list).map(|list| ListLevel {
            list: list.clone(),
            level: place.level.clone(),
        });
        self.levels.contains(place) || defined.is_some_and(|own| self.levels.contains(&own))
    }

    pub fn has_style(&self, style: &str) -> bool {
        self.styles.contains(style)
    }
}

impl ListLevel {
    pub fn set_level(&mut self, level: String) {
        self.level = if level == "0" { String::new() } else { level };
    }
}

/// Word draws a hollow bullet with the letter `o`.
fn is_worded(label: &str) -> bool {
    label != "o" && label.contains(|c: char| c.is_alphabetic() || c == ':')
}
