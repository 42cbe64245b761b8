//! Summing a score's n-grams into things that a phonetician names, and measuring those things.

mod groups;
mod lexicon;
mod places;
mod population;
mod values;

pub(crate) use groups::Sides;
pub(crate) use lexicon::Lexicon;
pub(crate) use places::add_places;
