#!/usr/bin/env bash
# Makes the files that docs/guides/experiments.md takes its reader to have.
set -euo pipefail
corpora=$PHONOPRINT_SHARED/corpora

# recordings/: 10 s from each of two sessions, for 24 LibriSpeech readers.
awk 'NR > 1 && !seen[$2, $3]++ {
    if (++sessions[$2] == 1) first[$2] = $1
    else if (sessions[$2] == 2 && ++speakers <= 24) print $2, first[$2] "\n" $2, $1
}' "$corpora/librispeech/manifest.tsv" | while read -r speaker side; do
    mkdir -p "recordings/$speaker"
    sox -R "$corpora/librispeech/audio/$side.ogg" "recordings/$speaker/$side.wav" trim 0 10
done

# transcripts/: three conversation sides each, for 24 Switchboard callers.
awk 'NR > 1 {
    sides[$2, ++count[$2]] = $1
    if (count[$2] == 3 && ++speakers <= 24) for (i = 1; i <= 3; i++) print $2, sides[$2, i]
}' "$corpora/switchboard/manifest.tsv" | while read -r speaker side; do
    mkdir -p "transcripts/$speaker"
    cp "$corpora/switchboard/sides/$side.txt" "transcripts/$speaker/"
done

# corpus/: the bundled sample, with a key that tests the first side of each speaker of fold 1 against the others.
mkdir corpus
cp data-samples/manifest-sample.tsv corpus/manifest.tsv
ln -s ../data-samples/lattices corpus/lattices
awk '$5 == 1 && !seen[$2]++ { if ($2 ~ /-1$/) models[$2] = $3; else tests[$2] = $3 }
END {
    for (model in models) for (test in tests) print model, test, (models[model] == tests[test] ? "target" : "nontarget")
}' corpus/manifest.tsv | sort > corpus/trials.txt
