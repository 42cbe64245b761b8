import gzip
import json
import pickle
import random
from functools import partial
from pathlib import Path

import numpy as np
import phonoprint
import pytest
import soundfile
from conftest import REPOSITORY, command, command_json, lattices
from phonoprint import Audio, Side, Text

STATED = "--same-conditions"


def test_a_store_answers_as_the_command_does():
    store = phonoprint.train("configs/sample.toml", "store", system="default", exclude_fold=2)
    known, test = [lattices(15, 16, 50, 81), lattices(98, 103, 114, 121)], lattices(126, 145, 146, 159)
    assert [store.enrol("ann", side, group="adult-f").sides for side in known] == [1, 2]

    with pytest.raises(phonoprint.RefusedError, match="same_conditions") as refusal:
        store.verify("ann", test)
    as_one = (partial(ask, one_sample=True) for ask in (store.compare, store.report))
    questions = (store.verify, store.identify, *as_one, store.explain)
    verify, identify, compare, report, explain = (partial(ask, same_conditions=True) for ask in questions)
    assert verify("ann", test).score == refusal.value.score
    verdict = verify("ann", test)
    assert verdict == command_json("verify", "store", "ann", *test, STATED) and verdict.llr > 1
    assert str(verdict) == command("verify", "store", "ann", *test, STATED)
    assert identify(test) == command_json("identify", "store", *test, STATED)
    even = phonoprint.Costs(p_target=0.3)
    assert identify(test, costs=even) == command_json("identify", "store", *test, STATED, "--p-target", 0.3)
    willing = phonoprint.Costs(p_target=0.5, c_miss=1)
    assert verify("ann", test, costs=willing) and not verdict and not verdict.accept
    assert compare(known, test, costs=willing) and not report(known, test, group="adult-f")
    assert identify(test) and not identify(test, costs=phonoprint.Costs(p_target=1e-6))
    assert pickle.loads(pickle.dumps(store)).verify("ann", np.array(test), same_conditions=True) == verdict
    assert compare(tuple(known), test, group="adult-f").enrol_sides == 2
    assert explain("ann", test, top=3) == command_json("explain", "store", "ann", *test, STATED, "--top", 3)
    assert store.validate() == command_json("validate", "store")
    texts = [Text(gzip.decompress(Path(path).read_bytes()).decode()) for path in test]
    assert compare(known, texts, group="adult-f").llr == verdict.llr
    report(known, test, group="adult-f", title="<b>1</b>").page.save("case.html")
    assert "&lt;b&gt;1" in Path("case.html").read_text() and Path("case.html").stat().st_mode & 0o077 == 0

    with pytest.raises(phonoprint.RefusedError, match="enrol"):
        store.verify("ann", known[0])
    with pytest.raises(ValueError, match=r"Text\(...\)"):
        store.verify("ann", "well I mean you know")
    store.remove("ann")
    assert store.speakers() == []
    with pytest.raises(phonoprint.RequestError, match="ann"):
        store.verify("ann", test)


def test_numpy_audio_is_taken_as_its_file_is(spoken):
    paths = sorted(spoken.glob("recordings/*/*.wav"))
    sides = (Side(path.parent.name, soundfile.read(path), session=str(path)) for path in paths)
    store = phonoprint.train(sides, "store", system="traits")
    assert "mobile" in store.conditions
    known, test = spoken / "new/0.wav", spoken / "new/1.wav"
    from_files = store.compare(known, test)
    assert (
        store.compare(soundfile.read(known), Audio(*soundfile.read(test, dtype="int16"))).score
        == from_files.score
    )
    with pytest.raises(ValueError, match="channel"):
        store.compare(known, Audio(np.zeros((16000, 2)), 16000))
    with pytest.raises(TypeError, match="rate"):
        store.compare(known, np.zeros(16000))


def words_of(speaker, take):
    habits = random.Random(speaker)
    weights = [habits.uniform(1, 4) ** 2 for _ in range(40)]
    words = [first + last for first in "bdfgklmn" for last in ("a", "e", "i", "o", "u")]
    return " ".join(random.Random(100 * speaker + take).choices(words, weights, k=400))


def test_a_store_is_trained_and_asked_with_strings():
    sides = [
        Side(f"s{who}", Text(words_of(who, take)), session=f"{who}-{take}")
        for who in range(30)
        for take in range(3)
    ]
    store = phonoprint.train(sides, "store")
    store.enrol("ann", Text(words_of(50, 0)))
    assert store.verify("ann", Text(words_of(50, 1))).llr > 0 > store.verify("ann", Text(words_of(51, 1))).llr
    with pytest.raises(phonoprint.BadFileError, match="^side-1-part-0"):
        phonoprint.train([sides[0], Side("b", Text(""), session="b"), *sides[1:]], "other")
    with pytest.raises(ValueError, match="nan"):
        Side("b", Text("a"), group=float("nan"))


def test_a_model_takes_another_population():
    config = "configs/sample.toml"
    first = phonoprint.train(config, "first", system="default", exclude_fold=2)
    second = phonoprint.train(config, "second", model_from="first", exclude_fold=1)
    assert first.validate().system == second.validate().system
    with pytest.raises(phonoprint.RefusedError, match="background"):
        second.enrol("ann", lattices(15, 16, 50, 81))
    with pytest.raises(phonoprint.RefusedError, match="fitted on"):
        phonoprint.train(config, "third", model_from="first", exclude_fold=2)


def test_a_score_without_a_ratio_is_on_the_refusal():
    fixture = REPOSITORY / "crates/phonoprint/tests/store-v1"
    endings = {"lattice": "slf", "heard": "ctm", "aligned": "aligned.ctm", "text": "txt", "vector": "ark"}
    test = [phonoprint.File(fixture / f"test.{ending}", stream=stream) for stream, ending in endings.items()]
    with pytest.raises(phonoprint.RefusedError, match="enrolled-from") as refusal:
        phonoprint.Store(fixture / "store").verify("alice", test)
    expected = json.loads((fixture / "verdict.json").read_text())["score"]
    assert refusal.value.score == pytest.approx(expected, abs=1e-4)
