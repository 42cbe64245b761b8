//! Linear SVMs, collapsed to one weight vector each.

mod background;
mod batch;
mod dense_batch;
mod model;
mod scoring;
mod sparse_batch;
mod two_class;
mod weigh;
mod working_set;

pub use background::Background;
pub use model::Model;
pub use two_class::train;
