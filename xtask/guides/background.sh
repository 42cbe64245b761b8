# The files of docs/guides/background.md: the first 200 Switchboard transcripts of one fold, and their manifest.
corpus=$PHONOPRINT_SHARED/corpora/switchboard
ln -s "$corpus/sides" sides
awk -F '\t' 'NR == 1 || ($5 == 1 && ++sides <= 200)' "$corpus/manifest.tsv" | cut -f 1-4 > manifest.tsv
