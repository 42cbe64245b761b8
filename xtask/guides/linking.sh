# Twelve references, and two voice notes from each of three other speakers.
from=$PHONOPRINT_SHARED/corpora/commonvoice/audio
mkdir others notes
cp "$from"/en{30..41}-1.ogg others
for side in en0{2,3,4}-{1,2}; do
    ffmpeg -v error -i "$from/$side.ogg" "notes/$side.opus"
done
