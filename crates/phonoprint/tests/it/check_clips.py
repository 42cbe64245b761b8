"""Checks case.html's clips against the recordings, and has Praat read the TextGrids of case.json."""

import base64
import io
import json
import re
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from parselmouth.praat import call
from scipy.signal import resample_poly

RATE = 16000
CLIP = r'aria-label="(\S+), ([\d.]+)–([\d.]+) s, probability [\d.]+; clip [^"]*" src="[^,]*,([^"]*)"'

case = json.loads(Path("case.json").read_text())
members = [member for group in case["evidence"]["groups"] for member in group["members"]]
places = [(member["name"], place) for member in members for place in member["places"]]
interview, call_sound = soundfile.read("interview.wav")[0], soundfile.read("call.wav")[0]
sounds = {"interview.wav": interview, "call.wav": resample_poly(call_sound[:, 1], 2, 1)}

clips = re.findall(CLIP, Path("case.html").read_text())
assert len(clips) >= 12 and {name for name, *_ in clips} == set(sounds)
for name, start, end, data in clips:
    [clip, *_] = [
        place["clip"]
        for _, place in places
        if place["clip"]
        and (place["utterance"], f"{place['start']:.2f}", f"{place['end']:.2f}") == (name, start, end)
    ]
    assert clip["start"] <= float(start) + 0.006 and float(end) <= clip["end"] + 0.006
    heard, rate = soundfile.read(io.BytesIO(base64.b64decode(data)))
    true = sounds[name][round(clip["start"] * RATE) : round(clip["end"] * RATE)]
    assert rate == RATE and np.corrcoef(heard, true)[0, 1] > 0.99, (name, start)
    if name == "interview.wav":
        turns = [(4, 16), (20, 34)]
        assert any(a <= clip["start"] and clip["end"] <= b + 1e-6 for a, b in turns)

for number, path in enumerate(sorted(Path("grids").glob("[kq]*"))):
    grid = parselmouth.read(str(path))
    marked = set()
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        for interval in range(1, call(grid, "Get number of intervals", tier) + 1):
            if label := call(grid, "Get label of interval", tier, interval):
                marked.add((label, round(call(grid, "Get end time of interval", tier, interval), 3)))
    own = {(label, round(place["end"], 3)) for label, place in places if place["input"] == number}
    assert marked <= own and len(marked) >= 0.9 * len(own) > 0
assert len(list(Path("grids").glob("[12]-*"))) == 2, "each recording also has a TextGrid of its measures"
