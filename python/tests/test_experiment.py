import json
import logging
import multiprocessing
import os
import pickle
import signal
import subprocess
import threading
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import phonoprint
import pytest
from conftest import COMMAND, command


def small_config(**system):
    return {
        "corpus": {"root": Path("data-samples"), "manifest": "manifest-sample.tsv"},
        "streams": {"phones": {"lattices": "lattices/{utt}.slf.gz"}},
        "systems": {"svm": {"stream": "phones", "model": "svm", **system}},
    }


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("[!.]*.*")}


def test_a_run_equals_the_commands():
    systems = "systems={best={stream='lattice'},llr={stream='one-best',alpha=[0.5,0.8]}}"
    command("run", "configs/sample.toml", "--set", systems, "--out", "by-command")
    overrides = {
        "systems": {"best": {"stream": "lattice"}, "llr": {"stream": "one-best", "alpha": [0.5, 0.8]}}
    }
    outcome = phonoprint.run("configs/sample.toml", overrides=overrides, out="by-module", threads=1)

    assert files_in("by-module") == files_in("by-command") != {}
    assert outcome.results == json.loads(Path("by-command/metrics.json").read_text())["results"]
    assert outcome.results[0].eer == outcome.results[0]["eer"] < 0.2
    scores = pd.DataFrame(outcome.scores).query("system == 'best' and enrol_sides == 4")
    written = pd.read_csv("by-command/scores/best.4.tsv", sep="\t", converters={"score": float})
    assert scores[list(written)].values.tolist() == written.values.tolist()
    assert ElementTree.fromstring(outcome.plots["det"]._repr_svg_()).tag.endswith("svg")
    assert "<svg" in outcome._repr_html_() and "srcdoc" in outcome.report._repr_html_()


def test_a_dict_is_a_config_and_nothing_is_written(tmp_path):
    before, steps = set(tmp_path.iterdir()), []
    outcome = phonoprint.run(small_config(c=np.array([1, 10])), progress=lambda *step: steps.append(step))
    assert list(pd.DataFrame(outcome.results).system) == ["svm@c=1", "svm@c=10"]
    assert steps[-1] == ("scoring", 2, 2) and set(tmp_path.iterdir()) == before
    assert phonoprint.check(small_config()).sides == 200


def test_one_command_goes_from_recordings_to_an_audit(spoken):
    config = phonoprint.init(spoken / "recordings", anonymised=spoken / "anonymised", out="audit")
    # An environment that is not activated has nothing on the path.
    subprocess.run([COMMAND, "privacy", config, "--out", "by-command"], env={"HOME": os.getcwd()}, check=True)
    audit = phonoprint.privacy(config, out="by-module")
    assert files_in("by-module") == files_in("by-command")
    assert {result.system for result in audit.results} == {
        "phones",
        "durations",
        "traits",
        "prosody",
        "fusion",
    }
    assert set(audit.scores["attacker"]) == {"ignorant", "lazy-informed", "semi-informed"}
    assert audit.strongest.eer == min(result.eer for result in audit.results) < 0.3
    assert len(audit.speakers) == 16 and "identification" in audit.plots


def test_errors_are_exceptions_of_their_kind():
    with pytest.raises(phonoprint.ConfigError, match="did you mean `scaling`"):
        phonoprint.run(small_config(scalng="rank"))
    with pytest.raises(FileNotFoundError) as caught:
        phonoprint.run("absent.toml")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.path, str(copy)) == (
        phonoprint.MissingError,
        Path("absent.toml"),
        str(caught.value),
    )
    Path("taken").mkdir()
    Path("taken/report.html").write_text("mine")
    with pytest.raises(phonoprint.OutputError, match="hint: give the keyword `out`"):
        phonoprint.run(small_config(), out="taken")
    assert Path("taken/report.html").read_text() == "mine"


def test_the_log_goes_to_logging(caplog):
    with caplog.at_level(logging.INFO, "phonoprint"):
        phonoprint.run(small_config())
    assert any("acoustic scale" in record.getMessage() for record in caplog.records)


def test_other_threads_run_and_ctrl_c_stops_the_work():
    reached = threading.Event()
    steps = []

    def note(task, done, total):
        steps.append(task)
        reached.set()

    def interrupt():
        reached.wait()
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts its background jobs with Ctrl-C ignored, and Python then leaves it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        phonoprint.run("configs/sample.toml", out="results", cache=False, threads=1, progress=note)
    assert "scoring" not in steps and not Path("results").exists()


def test_the_gil_is_released():
    ticks, worker = 0, threading.Thread(target=phonoprint.run, args=[small_config()], kwargs={"cache": False})
    worker.start()
    while worker.is_alive():
        ticks += 1
        time.sleep(0.001)
    assert ticks > 20


def test_a_forked_child_works_after_its_parent_has():
    here = phonoprint.run(small_config(top=None))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        there = pool.apply_async(phonoprint.run, [small_config()]).get(timeout=120)
    assert there.results == here.results and (there.scores["score"] == here.scores["score"]).all()
