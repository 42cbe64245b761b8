# The files of docs/guides/casework.md: one man's two recordings, twelve other men, and a meeting of him and another.
audio=$PHONOPRINT_SHARED/corpora/commonvoice/audio
ffmpeg -v error -i "$audio/en02-1.ogg" interview.m4a
ffmpeg -v error -i "$audio/en02-2.ogg" note.opus
ffmpeg -v error -i "$audio/en02-1.ogg" -i "$audio/en05-1.ogg" -filter_complex concat=n=2:v=0:a=1 meeting.wav
mkdir others
cp "$audio"/en{30..41}-1.ogg others
