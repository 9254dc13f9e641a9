"""Makes a synthetic classifier's output, and records scikit-learn's figures in classes.json."""

import json
from pathlib import Path

import numpy as np
import sklearn
from scipy.special import softmax
from sklearn import metrics

NAMES = ["carcinoma", "keratosis", "melanoma", "nevus"]

random = np.random.default_rng(7)
actual = np.repeat(np.arange(4), [12, 25, 33, 70])
truth = np.eye(4)[actual]
risks = softmax(random.normal(size=truth.shape) + 1.5 * truth, axis=1)
# The votes of 20 trees, which often tie.
scores = random.multinomial(20, risks) / 20
weights = random.integers(1, 5, len(actual))
predicted = scores.argmax(axis=1)


def figures(**how):
    ppv, sensitivity, f1, _ = metrics.precision_recall_fscore_support(actual, predicted, **how)
    return {
        "confusion": metrics.confusion_matrix(actual, predicted, **how).tolist(),
        "overall": {
            "accuracy": metrics.accuracy_score(actual, predicted, **how),
            "balanced_accuracy": metrics.balanced_accuracy_score(actual, predicted, **how),
            "kappa": metrics.cohen_kappa_score(actual, predicted, **how),
            **{
                f"{average}_{name}": score(truth, scores, average=average, **how)
                for average in ("macro", "micro")
                for name, score in (
                    ("auc", metrics.roc_auc_score),
                    ("average_precision", metrics.average_precision_score),
                )
            },
        },
        "each": {
            "sensitivity": sensitivity.tolist(),
            "ppv": ppv.tolist(),
            "f1": f1.tolist(),
            "average_precision": metrics.average_precision_score(
                truth, scores, average=None, **how
            ).tolist(),
        },
    }


found = {
    "version": sklearn.__version__,
    "data": {
        "diagnosis": [NAMES[index] for index in actual],
        **{f"p_{name}": column.tolist() for name, column in zip(NAMES, scores.T, strict=True)},
        "weight": weights.tolist(),
    },
    "plain": figures(),
    "weighted": figures(sample_weight=weights),
    "hand_till": metrics.roc_auc_score(actual, scores, multi_class="ovo"),
}
Path(__file__).with_name("classes.json").write_text(json.dumps(found) + "\n")
