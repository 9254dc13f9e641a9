"""Columns combined into a probability by logistic regression."""

from roc_app.core.fitting.choices import ModelChoices
from roc_app.core.fitting.model import Model, fit_model
from roc_app.core.fitting.predictors import ask_about_limits, check_logarithm

__all__ = ["Model", "ModelChoices", "ask_about_limits", "check_logarithm", "fit_model"]
