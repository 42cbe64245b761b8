//! A store's second layer: whom a speaker is compared with, and what can be judged against them.

pub(crate) mod admission;
pub(crate) mod content;
pub(crate) mod content_words;
pub(crate) mod habits;
pub(crate) mod layer;
pub(crate) mod limits;
pub(crate) mod profile;
pub(crate) mod screen;
pub(crate) mod validation;
