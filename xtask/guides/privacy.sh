#!/usr/bin/env bash
# Makes the files that docs/guides/privacy.md takes its reader to have. A shift in pitch stands in for an anonymiser.
set -euo pipefail
corpus=$PHONOPRINT_SHARED/corpora/librispeech

# Lists one utterance in a Kaldi data directory, and its copy in the anonymised twin of that directory.
list() {
    local directory=data/$1 utterance=$2 speaker=$3 file=$4
    mkdir -p "$directory" "${directory}_mcadams"
    echo "$utterance $speaker" | tee -a "$directory/utt2spk" >> "${directory}_mcadams/utt2spk"
    echo "$utterance $PWD/recordings/$file" >> "$directory/wav.scp"
    echo "$utterance $PWD/anonymised/$file" >> "${directory}_mcadams/wav.scp"
}

# 8 s from each of two sessions, for 24 readers. In the Kaldi directories, the first 16 are the background.
awk 'NR > 1 && !seen[$2, $3]++ {
    if (++sessions[$2] == 1) first[$2] = $1
    else if (sessions[$2] == 2 && ++n <= 24) print n, 1, $2, first[$2] "\n" n, 2, $2, $1
}' "$corpus/manifest.tsv" | while read -r number session speaker side; do
    file=$speaker/$side.wav
    mkdir -p "recordings/$speaker" "anonymised/$speaker"
    sox -R "$corpus/audio/$side.ogg" "recordings/$file" trim 0 8
    sox -R -V1 "recordings/$file" "anonymised/$file" pitch $((session == 1 ? 300 : 400))
    if ((number <= 16)); then
        list train-clean-360 "$side" "$speaker" "$file"
    elif ((session == 1)); then
        list libri_dev_enrolls "$side" "$speaker" "$file"
    elif ((number <= 20)); then
        list libri_dev_trials_f "$side" "$speaker" "$file"
    else
        list libri_dev_trials_m "$side" "$speaker" "$file"
    fi
done

cut -d ' ' -f 1 data/libri_dev_enrolls/utt2spk > data/libri_dev_enrolls/enrolls
for directory in data/libri_dev_trials_{f,m}; do
    awk '{ speaker[$1] = $2 } END {
        for (one in speaker) for (test in speaker) print speaker[one], test, (one == test ? "target" : "nontarget")
    }' "$directory/utt2spk" | sort > "$directory/trials"
done
