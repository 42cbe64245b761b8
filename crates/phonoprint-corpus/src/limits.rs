//! Bounds on input, well above real use. A file past one is refused as soon as that is known.

/// Bytes in one line of a table or a vector file.
pub const MAX_LINE_BYTES: usize = 64 << 20;

/// Cells in one row of a table.
pub const MAX_CELLS: usize = 1 << 20;

/// Decompressed bytes of a file that is held whole, such as a transcript or a config.
pub const MAX_WHOLE_FILE_BYTES: u64 = 1 << 30;

/// Decompressed bytes of a file that is streamed: a table or a vector file.
pub const MAX_STREAMED_BYTES: u64 = 64 << 30;

/// How many times larger than its gzip or .docx file the content may be, beyond [`GZIP_ALLOWANCE_BYTES`].
pub const MAX_GZIP_RATIO: u64 = 200;

/// Decompressed bytes that are accepted however well they were compressed.
pub const GZIP_ALLOWANCE_BYTES: u64 = 8 << 20;

/// Tokens in one transcript file.
pub const MAX_TOKENS: usize = 50_000_000;

/// Bytes in the name of the speaker of a tier, or in JSON.
pub const MAX_SPEAKER_BYTES: usize = 1000;

/// Rows times columns of a manifest.
pub const MAX_MANIFEST_CELLS: usize = 40_000_000;

/// Columns in a manifest.
pub const MAX_MANIFEST_COLUMNS: usize = 256;

/// Lines in a trial list, key or score file.
pub const MAX_TRIAL_LINES: usize = 1_000_000_000;

/// Dimensions of a vector. Fitting takes some tens of bytes for each, even where vectors are sparse.
pub const MAX_DIMENSIONS: usize = 1 << 24;
