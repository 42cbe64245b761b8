#!/usr/bin/env bash
# Makes the files that docs/guides/cluster.md takes its reader to have.
set -euo pipefail

cat > experiment.toml <<'CONFIG'
[corpus]
root = "data-samples"
manifest = "manifest-sample.tsv"

[streams.phones]
lattices = "lattices/{utt}.slf.gz"

[systems.phones]
stream = "phones"
CONFIG
