//! Tests of the program as people use it.

mod audio;
mod bad_input;
#[cfg(target_os = "linux")]
mod case_report;
mod cases;
mod classic_tables;
mod conditions;
mod corpus;
#[cfg(unix)]
mod description;
mod docs;
mod durability;
mod experiment;
mod formulas;
mod independence;
mod inputs;
#[cfg(target_os = "linux")]
mod interruption;
mod layout;
mod library;
#[cfg(unix)]
mod linking;
mod lists;
mod misread_numbers;
mod paper;
mod phone_loop;
mod privacy;
mod privacy_init;
mod reference;
#[cfg(unix)]
mod references;
mod refusals;
mod safeguards;
mod scale;
mod scratch;
#[cfg(unix)]
mod scripts;
#[cfg(unix)]
mod shards;
mod slurm;
mod store;
#[cfg(unix)]
mod store_safeguards;
mod stored;
mod transcripts;
mod typing;
mod validation;
mod voice;
