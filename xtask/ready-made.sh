#!/usr/bin/env bash
# ready-made.sh LIBRISPEECH: fits configs/ready-made.toml on that corpus, and packs it as the model inside the program.
set -euo pipefail
corpus=$(realpath "${1:?give the folder of the corpus (docs/development.md)}")
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"${CARGO:-cargo}" run --release --package phonoprint -- \
    train configs/ready-made.toml --set corpus.root="$corpus" --exclude-fold 2 --out "$work/store"
for name in store.json model.bin population.bin validation.bin; do
    gzip -9 --no-name <"$work/store/$name" >"crates/phonoprint-store/ready-made/$name.gz"
done
