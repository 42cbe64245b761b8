//! The mixture against slow double-precision formulas and known answers.

mod adaptation;
mod reference;
mod refusals;
mod training;
