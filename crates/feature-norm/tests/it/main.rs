//! Each transform against a slow, dense version.

mod chain;
mod data;
mod degenerate;
mod dense;
mod low_rank;
mod reference;
mod repeatable;
mod scaling;
mod stored;
