# The files of docs/guides/stores.md: the lattices and the manifest of women who are not in the bundled sample.
corpus=$PHONOPRINT_SHARED/corpora/speechocean
ln -s "$corpus/lattices" lattices
awk -F '\t' 'NR == FNR { bundled[$3]; next } FNR == 1 || ($4 == "adult-f" && !($3 in bundled))' \
    data-samples/manifest-sample.tsv "$corpus/manifest.tsv" > manifest.tsv
