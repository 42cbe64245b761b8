//! The sizes past which input is refused.

/// The most columns a matrix may have. A model holds one `f32` for each.
pub const MAX_COLUMNS: usize = 1 << 26;

/// The largest magnitude of a feature; beyond it inner products could overflow `f32`.
pub const MAX_VALUE: f32 = 1e14;

/// The most enrolment rows of one target. [`train`](crate::train) has no such limit.
pub const MAX_ENROLMENT_ROWS: usize = 4096;
