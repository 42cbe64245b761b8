//! Each transform against a slow, dense version.

mod chain;
mod data;
mod degenerate;
mod reference;
mod repeatable;
mod scaling;
