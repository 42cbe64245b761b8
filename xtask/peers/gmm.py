"""EM by scikit-learn, on single-precision frames and from its cheapest start."""

import json
import time
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture


def main() -> None:
    frames = np.fromfile("frames.f32", np.float32).reshape(-1, 40)
    warnings.simplefilter("ignore", ConvergenceWarning)
    mixture = GaussianMixture(
        128, covariance_type="diag", max_iter=20, tol=0, init_params="random_from_data", random_state=0
    )
    start = time.perf_counter()
    mixture.fit(frames)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "log_likelihood": float(mixture.score(frames))}))


if __name__ == "__main__":
    main()
