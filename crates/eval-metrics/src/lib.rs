#![doc = include_str!("../README.md")]

mod bootstrap;
mod bounds;
mod calibration;
mod costs;
mod curves;
mod error;
mod hull;
mod jackknife;
mod lineup;
mod linkability;
mod probit;
mod rates;
mod scores;
mod zebra;

pub use bootstrap::{Bootstrap, Interval, Intervals, Replicates, Trial};
pub use bounds::Bounds;
pub use costs::Costs;
pub use curves::{DetPoint, TippettPoint};
pub use error::{Error, MIN_SPEAKERS};
pub use jackknife::cllr_interval;
pub use lineup::Lineup;
pub use probit::probit;
pub use rates::Rates;
pub use scores::{Score, Scores};
pub use zebra::Zebra;
