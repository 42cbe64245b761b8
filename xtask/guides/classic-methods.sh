# A small corpus of recordings: three sides of 5 s from each of twelve LibriSpeech readers.
from=$PHONOPRINT_SHARED/corpora/librispeech
mkdir -p corpus/audio
printf 'side\tspeaker\n' > corpus/manifest.tsv
awk -F '\t' 'NR > 1 && ++seen[$2] == 1 && ++speakers <= 12 { print $1, $2 }' "$from/manifest.tsv" |
    while read -r side speaker; do
        for part in 0 1 2; do
            sox "$from/audio/$side.ogg" "corpus/audio/$side-$part.ogg" trim $((5 * part)) 5
            printf '%s\t%s\n' "$side-$part" "$speaker" >> corpus/manifest.tsv
        done
    done
