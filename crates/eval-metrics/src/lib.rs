#![doc = include_str!("../README.md")]

mod bootstrap;
mod calibration;
mod costs;
mod curves;
mod error;
mod hull;
mod probit;
mod rates;
mod scores;

pub use bootstrap::{Bootstrap, Interval, Intervals, Replicates, Trial};
pub use costs::Costs;
pub use curves::{DetPoint, TippettPoint};
pub use error::{Error, MIN_SPEAKERS};
pub use probit::probit;
pub use rates::Rates;
pub use scores::Scores;
