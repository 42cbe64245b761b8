//! The evidence behind one score.

mod content;
mod page;
mod table;
mod timeline;

pub use content::{Evidence, Explanation};
