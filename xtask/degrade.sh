#!/usr/bin/env bash
# degrade.sh AUDIO OUT: copies each Ogg recording in AUDIO as a noisy telephone call into OUT/telephone,
# and with its pitch and formants raised by four semitones into OUT/shifted. Needs sox.
set -euo pipefail
mkdir -p "$2/telephone" "$2/shifted"
for recording in "$1"/*.ogg; do
    name=$(basename "$recording" .ogg).wav
    # White noise 15 dB under the recording's own level; uniform noise of amplitude a has the level a / √3.
    amplitude=$(sox "$recording" -n stat 2>&1 | awk '/RMS +amplitude/ { print $3 * 10 ^ (-15 / 20) * sqrt(3) }')
    sox -V1 -R -m -v 1 "$recording" -v "$amplitude" "|sox -R $(printf %q "$recording") -p synth whitenoise" \
        -r 8000 -e mu-law "$2/telephone/$name" sinc 300-3400
    sox -V1 -R "$recording" -b 16 "$2/shifted/$name" pitch 400
done
