"""Train and score the workload's targets as an expert would, or with LIBLINEAR."""

import json
import sys
import time

import numpy as np
from liblinear import liblinearutil
from scipy.linalg.blas import ssyrk
from scipy.sparse import csr_matrix
from sklearn import config_context
from sklearn.svm import SVC

BACKGROUND, TARGETS, ENROLMENT = 4171, 739, 8
TIMED_TARGETS = 20

VECTORS = np.load("vectors/vectors.npy")
TRIALS = np.fromfile("svm-trials.u32", np.uint32).reshape(-1, 2)
OURS = np.fromfile("svm-scores.f64")
LABELS = np.r_[-np.ones(BACKGROUND), np.ones(ENROLMENT)]


def expert() -> dict[str, float]:
    """Single-precision Gram matrices, then LIBSVM on one reused kernel; models are collapsed to score."""
    start = time.perf_counter()
    vectors = VECTORS
    vectors -= vectors[:BACKGROUND].mean(0)
    background = vectors[:BACKGROUND]
    enrolment = vectors[BACKGROUND : BACKGROUND + TARGETS * ENROLMENT]
    upper = ssyrk(1.0, background.T, trans=1)
    before = time.perf_counter()
    cross = enrolment @ background.T
    gflops = 2e-9 * enrolment.size * BACKGROUND / (time.perf_counter() - before)
    kernel = np.zeros((BACKGROUND + ENROLMENT,) * 2)
    kernel[:BACKGROUND, :BACKGROUND] = upper + np.triu(upper, 1).T
    cost = 10 / float(upper.diagonal().mean())
    scores, support_vectors = np.zeros(len(TRIALS)), 0
    for target in range(TARGETS):
        rows = slice(ENROLMENT * target, ENROLMENT * (target + 1))
        kernel[BACKGROUND:, :BACKGROUND] = cross[rows]
        kernel[:BACKGROUND, BACKGROUND:] = cross[rows].T
        kernel[BACKGROUND:, BACKGROUND:] = enrolment[rows] @ enrolment[rows].T
        with config_context(assume_finite=True, skip_parameter_validation=True):
            model = SVC(C=cost, kernel="precomputed").fit(kernel, LABELS)
        support = np.where(model.support_ < BACKGROUND, model.support_, model.support_ + rows.start)
        weights = model.dual_coef_[0].astype(np.float32) @ vectors[support]
        own = np.flatnonzero(TRIALS[:, 0] == target)
        scores[own] = vectors[TRIALS[own, 1]] @ weights + model.intercept_[0]
        support_vectors += len(support)
    return {
        "seconds": time.perf_counter() - start,
        "difference": float(np.abs(scores - OURS).max()),
        "gflops": gflops,
        "support_vectors": support_vectors / TARGETS,
    }


def liblinear() -> dict[str, float]:
    """The hinge-loss dual solver on centred vectors, timed without converting its input."""
    vectors = VECTORS
    vectors -= vectors[:BACKGROUND].mean(0)
    spread = float(vectors[:BACKGROUND].var(0).sum())
    options = liblinearutil.parameter(f"-s 3 -c {10 / spread} -q")
    seconds, scores = 0.0, np.zeros(len(TRIALS))
    for target in range(TIMED_TARGETS):
        first = BACKGROUND + ENROLMENT * target
        rows = csr_matrix(np.vstack([vectors[:BACKGROUND], vectors[first : first + ENROLMENT]]))
        problem = liblinearutil.problem(LABELS, rows)
        options.bias = spread**0.5
        start = time.perf_counter()
        model = liblinearutil.train(problem, options)
        seconds += time.perf_counter() - start
        weights, bias = model.get_decfun(model.get_labels().index(1))
        own = TRIALS[:, 0] == target
        scores[own] = vectors[TRIALS[own, 1]] @ np.array(weights) + bias
    scored = TRIALS[:, 0] < TIMED_TARGETS
    correlation = float(np.corrcoef(scores[scored], OURS[scored])[0, 1])
    return {"seconds": seconds * TARGETS / TIMED_TARGETS, "correlation": correlation}


if __name__ == "__main__":
    print(json.dumps(expert() if sys.argv[1] == "expert" else liblinear()))
