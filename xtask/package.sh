#!/usr/bin/env bash
# Uses the project as outsiders do: built from its packages, installed from git, and one crate at a time.
set -euo pipefail

cd "$(dirname "$0")/.."
root=$PWD
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
# One unoptimised build folder for everything, so that third-party crates compile once and quickly.
# The program is built with the release profile, because the workspace's dev profile optimises some crates by name.
export CARGO_TARGET_DIR=$root/target/outside CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16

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
cargo build --quiet --release --config packaged.toml --manifest-path phonoprint-[0-9]*/Cargo.toml
mkdir -p from-packages/bin
cp "$CARGO_TARGET_DIR/release/phonoprint" from-packages/bin
# Cargo takes a checkout from git never to change, and would reuse the crates of an earlier commit.
cargo clean --quiet --release --workspace --manifest-path "$root/Cargo.toml"
cargo install --quiet --locked --root from-git --git "file://$root" phonoprint
for installed in from-packages from-git; do
    "$installed/bin/phonoprint" run "$root/configs/sample.toml" --no-cache --quiet --out "$installed/results" \
        --set protocol.enrol_sides=1 --set "systems={svm={stream='lattice',model='svm',orders=[2],scaling='tfllr'}}" > /dev/null
    test -s "$installed/results/report.html"
done

# The packages, laid out as the clone that the READMEs tell their readers to depend on.
stand_alone="htk-lattice ngram-counts feature-norm svm-linear llr-model eval-metrics phone-loop voice-embedding"
mkdir -p phonoprint/crates
for crate in $stand_alone speech-features; do
    mv "$crate"-[0-9]* "phonoprint/crates/$crate"
done
# A package names the crates that it needs by version alone.
echo '[patch.crates-io]' > clone.toml
for crate in htk-lattice ngram-counts speech-features; do
    echo "$crate = { path = \"$dir/phonoprint/crates/$crate\" }" >> clone.toml
done

# Each README's examples, as the only code of a project that has only the dependencies which that README gives.
for crate in $stand_alone; do
    package=phonoprint/crates/$crate
    cmp "$package/LICENSE-MIT" "$root/LICENSE-MIT"
    cmp "$package/LICENSE-APACHE" "$root/LICENSE-APACHE"
    mkdir -p "uses-$crate/src"
    echo "#![doc = include_str!(\"../../$package/README.md\")]" > "uses-$crate/src/lib.rs"
    cp "$root/Cargo.lock" "uses-$crate"
    {
        printf '[package]\nname = "uses-%s"\nedition = "2024"\n' "$crate"
        sed -n '/^```toml$/,/^```$/{/^```/!p;}' "$package/README.md"
    } > "uses-$crate/Cargo.toml"
    cargo test --quiet --doc --config clone.toml --manifest-path "uses-$crate/Cargo.toml"
done

# The example makes the calls between the crates, needs no linear algebra, and gives the command's EER.
example=phonoprint/examples/lattices-to-eer
mkdir -p "$example"
cp -r "$root"/examples/lattices-to-eer/{Cargo.toml,src,tests} "$root/Cargo.lock" "$example"
ln -s "$root/data-samples" "$root/docs" phonoprint
in_example() {
    cargo "$@" --quiet --config clone.toml --manifest-path "$example/Cargo.toml"
}
in_example test --test calls
in_example tree --edges normal | awk '/ faer / { print "the scalings alone should not need faer"; exit 1 }'
eer=$(awk '$1 == "\"eer\":" { printf "EER %.2f%%", 100 * $2; exit }' from-packages/results/metrics.json)
in_example run | diff - <(echo "$eer")
grep --quiet --fixed-strings "$eer" "$root/docs/guides/crates.md"
