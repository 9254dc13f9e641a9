"""The smooth binormal curve, fitted to ratings by maximum likelihood."""

from roc_app.core.kinds import Switch
from roc_app.core.options import Option

SMOOTH = Option[bool](
    "smooth", Switch(), "a smooth binormal curve, for ratings", label="Smooth (binormal)"
)
