//! Configs, with their sweeps and fusions.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = phonoprint_config::Config::from_toml(text, "no-such-folder");
});
