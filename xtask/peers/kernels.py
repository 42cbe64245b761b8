"""Say which kernels the peers' libraries choose on this processor."""

import json

import numpy as np
import scipy.linalg
from threadpoolctl import threadpool_info


def main() -> None:
    scipy.linalg.solve(np.eye(2), np.ones(2))
    libraries = sorted(
        {
            f"{library['internal_api']} {library['version']} for {library['architecture']}"
            for library in threadpool_info()
            if "architecture" in library
        }
    )
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]["found"]
    kernels = ", ".join([*libraries, f"NumPy {np.__version__} up to {extensions[-1]}"])
    print(json.dumps({"seconds": 0, "kernels": kernels}))


if __name__ == "__main__":
    main()
