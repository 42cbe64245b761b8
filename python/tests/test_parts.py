import pickle
from pathlib import Path

import audmetric
import numpy as np
import pandas as pd
import phonoprint
import pytest
from conftest import command, command_json, lattices
from phonoprint.estimators import LinearSVM, Scaling
from sklearn.isotonic import IsotonicRegression
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

SCALINGS = "none variance tfllr tflog weight tfidf rank sqrt power log relative-log tempered-log"


@parametrize_with_checks([LinearSVM(), *map(Scaling, SCALINGS.split())])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_the_svm_agrees_with_libsvm():
    random = np.random.default_rng(0)
    labels = np.arange(80) % 4 == 0
    rows = (random.normal(size=(80, 5)) + labels[:, None]).astype(np.float32)
    peer = SVC(
        kernel="linear", C=3 / rows[~labels].var(axis=0).sum(), tol=1e-7, class_weight={True: 2, False: 1}
    )
    ours = pickle.loads(pickle.dumps(LinearSVM(3, positive_weight=2).fit(rows, labels)))
    assert ours.decision_function(rows) == pytest.approx(
        peer.fit(rows, labels).decision_function(rows), abs=1e-4
    )


def test_the_parts_give_the_commands_scores():
    systems = {"svm": {"stream": "lattice", "orders": [1, 2], "scaling": "tfllr"}}
    scores = pd.DataFrame(phonoprint.run("configs/sample.toml", overrides={"systems": systems}).scores)
    expected = scores.query("model == 's0120-1' and enrol_sides == 1")
    manifest = pd.read_csv("data-samples/manifest-sample.tsv", sep="\t", dtype=str)
    files = ("data-samples/lattices/" + manifest.utt + ".slf.gz").groupby(manifest.side).agg(list)

    background = phonoprint.count(
        files[manifest.query("fold == '1'").side.unique()], orders=[1, 2], acoustic_scale=0.1
    )
    others = phonoprint.count(
        files[["s0120-1", *expected.side]], ngrams=background.ngrams, acoustic_scale=0.1
    )
    pooled = phonoprint.Counts(
        type(background.matrix)(background.matrix.sum(axis=0)[None]), background.ngrams
    )
    scaler = Scaling().fit(background.frequencies(), frequencies=pooled.frequencies().toarray())
    negatives, rest = (scaler.transform(own.frequencies()).toarray() for own in (background, others))
    svm = LinearSVM().fit(np.vstack([negatives, rest[:1]]), [0] * len(negatives) + [1])
    assert svm.decision_function(rest[1:]) == pytest.approx(expected.score.to_numpy(), abs=1e-4)


def test_counts_equal_the_commands():
    counts = phonoprint.count([lattices(15, 16), lattices(50)[0]], orders=[1, 2, 3])
    printed = dict(line.split("\t") for line in command("count", *lattices(15, 16)).splitlines())
    own = {
        ngram: count for ngram, count in zip(counts.ngrams, counts.matrix.toarray()[0], strict=True) if count
    }
    assert own == pytest.approx({ngram: float(count) for ngram, count in printed.items()}, rel=1e-7)
    Path("bad.slf").write_text("N=2 L=1\nJ=0 S=0 E=9 W=a\n")
    with pytest.raises(phonoprint.BadFileError, match="bad.slf"):
        phonoprint.count(["bad.slf"])
    with pytest.raises(phonoprint.MissingError):
        phonoprint.count(["absent.slf"])


def test_posteriors_by_hand():
    # The four paths are "a", "a", "a b" and "b" with the blanks and repeats removed.
    frames = np.array([[0.2, 0.8, 0.0], [0.0, 0.5, 0.5]])
    with np.errstate(divide="ignore"):
        sides = [frames, [np.log(frames) + 3, frames]]
    counts = phonoprint.count_posteriors(sides, ["-", "a", "b"], blank="-", ngrams=["a", "b", "a b"])
    assert counts.matrix.toarray() == pytest.approx(np.outer([1, 2], [0.9, 0.5, 0.4]), abs=1e-6)
    by_column = phonoprint.count_posteriors([frames], {"a": 1, "b": 2, "-": 0}, blank="-", ngrams=["a"])
    assert by_column.matrix[0, 0] == pytest.approx(0.9)
    for faulty, cause in [(np.vstack([frames, np.zeros(3)]), "padding"), (0.9 * frames, "sum to")]:
        with pytest.raises(phonoprint.BadFileError, match=cause):
            phonoprint.count_posteriors([faulty], ["-", "a", "b"], blank=0)


def test_metrics_agree_with_the_command_and_with_peers():
    random = np.random.default_rng(1)
    same, different = random.normal(2, 1, 500), random.normal(0, 1, 4000)
    found = phonoprint.metrics(same, different)
    scores, labels = np.r_[same, different], np.arange(4500) < 500
    rows = (
        f"m{at} t{at} {score!r} {'target' if labels[at] else 'nontarget'}\n"
        for at, score in enumerate(scores.tolist())
    )
    Path("scores.txt").write_text("".join(rows))
    assert found.items() <= command_json("eval", "scores.txt").items()

    # The peer's trapezoids leave out half of the last bin, which here holds only targets.
    in_last_bin = (same >= scores.max() - np.ptp(scores) / 50).mean()
    assert found.linkability == pytest.approx(
        audmetric.linkability(labels, scores) + in_last_bin / 2, abs=1e-9
    )
    ordered = np.r_[1, 0, labels[np.argsort(scores)], 1, 0]
    shares = IsotonicRegression().fit_transform(np.arange(len(ordered)), ordered)[2:-2]
    assert found.zebra.worst_case == pytest.approx(np.abs(np.log10(shares / (1 - shares) * 8)).max())
    with pytest.raises(ValueError, match="labels"):
        phonoprint.metrics(scores, labels)
    with pytest.raises(phonoprint.RequestError, match="NaN"):
        phonoprint.metrics([np.nan], [0.5, 2.0])


def test_named_vectors_as_numpy_and_pandas_save_them():
    sides = pd.read_csv("data-samples/manifest-sample.tsv", sep="\t").side.unique().tolist()
    random = np.random.default_rng(2)
    vectors = (np.repeat(random.normal(size=(40, 6)), 5, axis=0) + random.normal(size=(200, 6))).astype(
        np.float32
    )
    np.save("plain.npy", vectors)
    order = random.permutation(200)
    names, shuffled = np.array(sides)[order], vectors[order]
    np.savez_compressed("matrix.npz", names=names, vectors=shuffled)
    np.savez("each.npz", **dict(zip(names, shuffled, strict=True)))
    pd.DataFrame(shuffled, index=names).to_csv("indexed.csv")
    pd.DataFrame(shuffled).assign(speaker=order // 5, side=names).to_csv("columns.csv", sep=";", decimal=",")

    def scores(path):
        config = {
            "corpus": {"manifest": "data-samples/manifest-sample.tsv"},
            "streams": {"v": {"vectors": path}},
        }
        return phonoprint.run(config | {"systems": {"v": {"stream": "v"}}}).scores["score"]

    for path in ("matrix.npz", "each.npz", "indexed.csv", "columns.csv"):
        assert scores(path) == pytest.approx(scores("plain.npy"), abs=1e-5), path
