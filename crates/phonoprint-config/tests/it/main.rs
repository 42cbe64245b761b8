//! Configs as users write them, and what they are read into.

mod errors;
mod recipes;

use phonoprint_config::Config;

const STREAMS: &str = r#"
[streams]
lattice = { lattices = "{utt}.slf" }
words = { text = "{side}.txt" }
"#;

fn try_config(systems: &str) -> Result<Config, phonoprint_config::Error> {
    Config::from_toml(&format!("{STREAMS}[systems]\n{systems}"), ".")
}

#[track_caller]
fn config(systems: &str) -> Config {
    try_config(systems).unwrap_or_else(|error| panic!("{error}"))
}
