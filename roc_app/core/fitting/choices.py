"""What the user has asked of a model."""

from dataclasses import dataclass

from roc_app.core.spec import Spec
from roc_app.errors import InputError
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class ModelChoices:
    """Only what a fit depends on, so that other changes do not fit it again."""

    predictors: tuple[str, ...]
    categorical: tuple[str, ...]
    # Each predictor whose words the user has put in order, with that order.
    orders: tuple[tuple[str, tuple[str, ...]], ...]
    beyond_limit: str | None
    settings: Settings

    @classmethod
    def of(cls, spec: Spec) -> "ModelChoices":
        scores = (score for score in spec.scores if score.column in spec.predictors)
        return cls(
            tuple(dict.fromkeys(spec.predictors)),
            spec.categorical,
            tuple((score.column, score.order) for score in scores if score.order),
            spec.beyond_limit,
            Settings(
                level=spec.settings.level,
                auc_interval=spec.settings.auc_interval,
                seed=spec.settings.seed,
            ),
        )


def refusal(message: str) -> InputError:
    return InputError(f"The model cannot be fitted. {message}", choice="model")
