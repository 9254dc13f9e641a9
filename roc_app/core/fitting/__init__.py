"""Columns combined into a probability by logistic regression."""

from roc_app.core.fitting.choices import ModelChoices
from roc_app.core.fitting.model import Model, fit_model
from roc_app.core.fitting.predictors import ask_about_limits

__all__ = ["Model", "ModelChoices", "ask_about_limits", "fit_model"]
