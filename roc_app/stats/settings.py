"""The conventions that a user may change."""

from dataclasses import dataclass
from statistics import NormalDist

from roc_app.errors import InputError

AUC_INTERVALS = {
    "guarded": "DeLong, guarded for small classes",
    "logit": "DeLong, logit scale",
    "wald": "DeLong, plain (Wald)",
}
PROPORTION_INTERVALS = {"wilson": "Wilson", "exact": "Clopper-Pearson"}
MIN_REPLICATES = 100
MAX_REPLICATES = 100_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    level: float = 0.95
    auc_interval: str = "guarded"
    proportion_interval: str = "wilson"
    prevalence: float | None = None
    replicates: int = 2000
    seed: int = 1

    def __post_init__(self) -> None:
        if not 0.5 <= self.level < 1:
            raise InputError(
                f"The confidence level must be at least 0.5 and under 1, not {self.level:g}. "
                "For 95%, give 0.95."
            )
        if self.prevalence is not None and not 0 < self.prevalence < 1:
            raise InputError(
                f"The prevalence must lie between 0 and 1, not {self.prevalence:g}. "
                "For 5%, give 0.05."
            )
        if not MIN_REPLICATES <= self.replicates <= MAX_REPLICATES:
            raise InputError(
                f"The number of replicates must be from {MIN_REPLICATES} to {MAX_REPLICATES:,}."
            )
        if self.seed < 0:
            raise InputError("The seed must be a whole number, 0 or more.")
        for name, known in (
            (self.auc_interval, AUC_INTERVALS),
            (self.proportion_interval, PROPORTION_INTERVALS),
        ):
            if name not in known:
                raise InputError(f"There is no interval “{name}”. Choose {' or '.join(known)}.")

    @property
    def is_guarded(self) -> bool:
        """Whether the intervals of a whole curve allow for people whom a small class lacks."""
        return self.auc_interval == "guarded"

    @property
    def tail(self) -> float:
        """The chance that is left beyond each end of an interval."""
        return (1 - self.level) / 2

    @property
    def z(self) -> float:
        return -NormalDist().inv_cdf(self.tail)


def check_margin(margin: float | None) -> None:
    if margin is not None and not 0 < margin < 1:
        raise InputError("A non-inferiority margin lies between 0 and 1, such as 0.05.")


def check_target(target: float) -> None:
    if not 0 <= target <= 1:
        raise InputError("A fixed rate lies between 0 and 1, such as 0.9.")
