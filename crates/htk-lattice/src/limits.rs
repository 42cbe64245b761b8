//! The sizes past which input is refused. They keep a reader under 2 GB whatever it is given.

/// Bytes in one line of text.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// Nodes in one lattice, with its sub-lattices expanded.
pub const MAX_NODES: usize = 5_000_000;
/// Links in one lattice, with its sub-lattices expanded.
pub const MAX_LINKS: usize = 10_000_000;
/// Bytes of one lattice or symbol table after decompression. An archive may be of any size.
pub const MAX_LATTICE_BYTES: usize = 1 << 30;
/// Lines of one lattice or symbol table, blank ones and comments included.
pub const MAX_LINES: usize = 40_000_000;
/// Bytes of the distinct words of one lattice or symbol table.
pub const MAX_WORD_BYTES: usize = 1 << 25;
/// Levels of sub-lattices within sub-lattices.
pub const MAX_SUBLATTICE_DEPTH: usize = 32;
/// Memory, in bytes, of the lattices that [`parse`](crate::parse) or [`read`](crate::read) return
/// together. A [`Reader`](crate::Reader) holds one lattice at a time and has no such limit.
pub const MAX_COLLECTED_BYTES: usize = 1 << 29;
