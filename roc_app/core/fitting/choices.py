"""What the user has asked of a model."""

from dataclasses import dataclass

from roc_app.core.model_spec import ModelSpec
from roc_app.core.spec import Spec
from roc_app.errors import InputError
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class ModelChoices:
    """Only what a fit depends on, so that other changes do not fit it again."""

    predictors: tuple[str, ...]
    penalty: str | None
    categorical: tuple[str, ...]
    log: tuple[str, ...]
    spline: tuple[str, ...]
    impute: bool
    # Each predictor whose words the user has put in order, with that order.
    orders: tuple[tuple[str, tuple[str, ...]], ...]
    beyond_limit: str | None
    settings: Settings

    @classmethod
    def of(cls, spec: Spec, model: ModelSpec) -> "ModelChoices":
        def in_model(columns: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(column for column in columns if column in model.predictors)

        scores = (score for score in spec.scores if score.column in model.predictors)
        return cls(
            predictors=tuple(dict.fromkeys(model.predictors)),
            penalty=model.penalty,
            categorical=in_model(spec.modelling.categorical),
            log=in_model(spec.modelling.log),
            spline=in_model(spec.modelling.spline),
            impute=spec.modelling.impute,
            orders=tuple((score.column, score.order) for score in scores if score.order),
            beyond_limit=spec.modelling.beyond_limit,
            settings=Settings(
                level=spec.settings.level,
                auc_interval=spec.settings.auc_interval,
                seed=spec.settings.seed,
            ),
        )


def refusal(message: str) -> InputError:
    return InputError(f"The model cannot be fitted. {message}", choice="model")
