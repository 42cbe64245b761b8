#!/usr/bin/env bash
# Uses the project as outsiders do: built from its packages, installed from git, and one crate at a time.
set -euo pipefail

cd "$(dirname "$0")/.."
root=$PWD
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
# One unoptimised build folder for everything, so that third-party crates compile once and quickly.
export CARGO_TARGET_DIR=$root/target/outside CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0

# The program's build below takes in every archive, so Cargo need not build each by itself.
rm -rf "$CARGO_TARGET_DIR/package"
cargo package --workspace --exclude phonoprint-python --allow-dirty --no-verify --quiet

cd "$dir"
echo '[patch.crates-io]' > packaged.toml
for archive in "$CARGO_TARGET_DIR"/package/*.crate; do
    tar -xzf "$archive"
    folder=$(basename "$archive" .crate)
    echo "${folder%-*} = { path = \"$dir/$folder\" }" >> packaged.toml
done
cp "$root/Cargo.lock" phonoprint-[0-9]*
cargo build --quiet --config packaged.toml --manifest-path phonoprint-[0-9]*/Cargo.toml
mkdir -p from-packages/bin
cp "$CARGO_TARGET_DIR/debug/phonoprint" from-packages/bin
# Cargo takes a checkout from git never to change, and would reuse the crates of an earlier commit.
cargo clean --quiet --workspace --manifest-path "$root/Cargo.toml"
cargo install --quiet --locked --debug --root from-git --git "file://$root" phonoprint
for installed in from-packages from-git; do
    "$installed/bin/phonoprint" run "$root/configs/sample.toml" --no-cache --quiet --out "$installed/results" \
        --set protocol.enrol_sides=4 --set "systems={llr={stream='lattice',alpha=0.8}}" > /dev/null
    test -s "$installed/results/report.html"
done

# Each stand-alone crate's README example, as the only code of a project that has only the packaged crate
# and the crates whose types it takes.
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
