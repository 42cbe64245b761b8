//! A privacy audit: every system against the anonymised tests, under each attacker.

mod attack;
mod caveats;
mod check;
mod exposure;
mod lineups;
mod run;
mod untouched;
mod versions;
