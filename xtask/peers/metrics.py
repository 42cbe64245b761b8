"""Hull EER, minDCF and minCllr by llreval."""

import json
import math
import time

import numpy as np
from llreval.cllr import min_cllr
from llreval.pav_rocch import PAV, ROCCH

# The effective prior of miss 10, false alarm 1 and prior 0.01.
PRIOR = 0.1 / (0.1 + 0.99)


def main() -> None:
    targets, nontargets = np.fromfile("targets.f64"), np.fromfile("nontargets.f64")
    scores = np.concatenate([targets, nontargets])
    labels = np.concatenate([np.ones(len(targets), int), np.zeros(len(nontargets), int)])
    start = time.perf_counter()
    pav = PAV(scores, labels)
    hull = ROCCH(pav)
    answer = {
        "hull_eer": float(hull.EER()),
        "min_dcf": float(hull.Bayes_error_rate(math.log(PRIOR / (1 - PRIOR)))) / PRIOR,
        "min_cllr": float(min_cllr(pav)),
    }
    print(json.dumps({**answer, "seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
