//! The crate as a caller sees it.

mod calling;
mod stored;
