# One reader's speech, as an interview and as a call.
from=$PHONOPRINT_SHARED/corpora/commonvoice/audio
sox "$from/en02-1.ogg" interview.wav
sox "$from/en02-2.ogg" -r 8000 call.wav sinc 300-3400
