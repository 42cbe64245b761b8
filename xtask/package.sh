#!/usr/bin/env bash
# Uses the project as outsiders do: packaged, installed from a path and from git, and one crate at a time.
set -euo pipefail

cd "$(dirname "$0")/.."
root=$PWD
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
# One build folder for everything, so that third-party crates compile once.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}

# Cargo takes a packaged version never to change. It would reuse the copies of our crates that an earlier
# run unpacked from its nameless local registry, and what it built from them.
for crate in crates/*; do
    rm -rf "${CARGO_HOME:-$HOME/.cargo}"/registry/src/-*/"${crate#crates/}"-[0-9]*
done
for listing in $(grep -sl /registry/src/- "$CARGO_TARGET_DIR"/debug/deps/*.d | sed 's/.*-//'); do
    rm -rf "$CARGO_TARGET_DIR"/debug/.fingerprint/*-"${listing%.d}"
done
cargo package --workspace --exclude phonoprint-python --allow-dirty --quiet

cd "$dir"
# Unoptimised, like the builds that packaging has just made.
quick=(--quiet --locked --debug --config profile.dev.opt-level=0)
cargo install "${quick[@]}" --root from-path --path "$root/crates/phonoprint"
cargo install "${quick[@]}" --root from-git --git "file://$root" phonoprint
for installed in from-path from-git; do
    "$installed/bin/phonoprint" run "$root/configs/sample.toml" --no-cache --quiet --out "$installed/results" \
        --set protocol.enrol_sides=4 --set "systems={llr={stream='lattice',alpha=0.8}}" > /dev/null
    test -s "$installed/results/report.html"
done

# Each stand-alone crate's README example, as the only code of a project that has only the packaged crate
# and the crates whose types it takes.
for archive in "$CARGO_TARGET_DIR"/package/*.crate; do tar -xzf "$archive"; done
for crate in htk-lattice ngram-counts feature-norm svm-linear llr-model eval-metrics phone-loop voice-embedding; do
    mkdir -p "uses-$crate/src"
    echo "#![doc = include_str!(\"../../$(echo "$crate"-*)/README.md\")]" > "uses-$crate/src/lib.rs"
    cp "$root/Cargo.lock" "uses-$crate"
    cat > "uses-$crate/Cargo.toml" <<TOML
[package]
name = "uses-$crate"
edition = "2024"

[dependencies]
$crate = { path = "../$(echo "$crate"-*)" }
sprs = { version = "0.11", default-features = false }
$([ "$crate" != ngram-counts ] || echo 'htk-lattice = "0.1"')

[patch.crates-io]
htk-lattice = { path = "../$(echo htk-lattice-*)" }
$([ "$crate" != phone-loop ] || echo "ngram-counts = { path = \"../$(echo ngram-counts-*)\" }")
$([ "$crate" != voice-embedding ] || echo "speech-features = { path = \"../$(echo speech-features-*)\" }")
TOML
    cargo test --quiet --doc --manifest-path "uses-$crate/Cargo.toml"
done
