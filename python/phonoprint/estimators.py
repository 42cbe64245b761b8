"""The scalings and the SVM as scikit-learn estimators. They take dense or sparse rows, in single precision."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from . import _native
from ._sparse import from_native, to_native
from ._work import to_json

__all__ = ["LinearSVM", "Scaling"]

_WEIGHED_BY_FREQUENCY = ("tfllr", "tflog", "weight", "relative-log", "tempered-log")


class Scaling(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """An element-wise scaling, fitted on a background. Sparse rows stay sparse.

    The parameters are a config's keys of the same names, and one that is None has its default there.
    """

    def __init__(
        self,
        scaling: str = "tfllr",
        *,
        cap: float | None = None,
        exponent: float | None = None,
        knee: float | None = None,
        growth: str | None = None,
    ) -> None:
        self.scaling = scaling
        self.cap = cap
        self.exponent = exponent
        self.knee = knee
        self.growth = growth

    def fit(self, X: Any, y: object = None, frequencies: ArrayLike | None = None) -> Scaling:
        """`frequencies` are the columns' in the pooled background. Without them, their means stand in."""
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float32)
        if self.scaling in _WEIGHED_BY_FREQUENCY:
            check_non_negative(X, "Scaling.fit")
        keys = {key: value for key, value in self.get_params().items() if value not in (None, np.inf)}
        pooled = None if frequencies is None else np.ravel(frequencies).tolist()
        self.state_ = _native.fit_scaling(to_json(keys), to_native(X), pooled)
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=False)
        scaled = from_native(_native.scale(self.state_, to_native(X)))
        return type(X)(scaled) if sparse.issparse(X) else scaled.toarray()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = self.scaling in _WEIGHED_BY_FREQUENCY
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


class LinearSVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A linear SVM with hinge loss and an unregularised bias. Of several classes, each is set against the rest.

    The cost is `c` over the negatives' mean squared distance from their mean, so one `c` suits every scaling. Of
    two classes the later is the positive one, whose cost `positive_weight` multiplies.
    """

    def __init__(self, c: float = 10.0, *, positive_weight: float = 1.0) -> None:
        self.c = c
        self.positive_weight = positive_weight

    def fit(self, X: Any, y: ArrayLike) -> LinearSVM:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float32)
        check_classification_targets(y)
        for name, value in self.get_params().items():
            if not 0 < value < np.inf:
                raise ValueError(f"{name} must be a finite number above 0, not {value!r}")
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("an SVM needs two classes or more, and the data has only one class")
        rows, positives = to_native(X), [1] if len(classes) == 2 else range(len(classes))
        models = [
            _native.fit_svm(rows, (labels == own).tolist(), self.c, self.positive_weight) for own in positives
        ]
        if not all(model["has_converged"] for model in models):
            warnings.warn(
                "the SVM did not converge; lower c, or scale the rows", ConvergenceWarning, stacklevel=2
            )
        self.classes_ = classes
        self.coef_ = np.array([model["weights"] for model in models], dtype=np.float64)
        self.intercept_ = np.array([model["bias"] for model in models])
        return self

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """A score for each row, and with more than two classes for each class."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=False)
        scores: NDArray[np.float64] = X @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> NDArray[Any]:
        scores = self.decision_function(X)
        chosen: NDArray[Any] = self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]
        return chosen

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
