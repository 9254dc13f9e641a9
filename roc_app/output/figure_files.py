"""A figure that has been laid out, as the bytes of a file."""

import io
import math
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from roc_app.core.figure_spec import MAX_PIXELS, FigureSpec
from roc_app.errors import InputError
from roc_app.output.opaque import make_opaque
from roc_app.output.page_style import clean
from roc_app.output.preview import Drawn

# So that the same figure gives the same file.
_WITHOUT_DATE: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def as_file(figure: Figure, drawn: list[Drawn], spec: FigureSpec, file_format: str) -> bytes:
    """`file_format` is one of the values of FIGURE_FORMATS."""
    pixels = math.prod(figure.get_size_inches()) * spec.dpi**2
    if file_format in ("png", "tiff") and pixels > MAX_PIXELS:
        raise InputError(
            f"The image would pass {MAX_PIXELS // 10**6} megapixels. Lower its size or dpi."
        )
    if file_format == "tiff":
        return _as_tiff(figure, spec)
    if file_format == "pptx":
        from roc_app.output.slide import as_slide

        return as_slide(figure, drawn, spec.title)
    if file_format == "eps":
        return _as_eps(figure, spec)
    output = io.BytesIO()
    metadata = _WITHOUT_DATE.get(file_format)
    figure.savefig(output, format=file_format, dpi=spec.dpi, metadata=metadata)
    data = output.getvalue()
    return clean(data.decode()).encode() if file_format == "svg" else data


def _as_eps(figure: Figure, spec: FigureSpec) -> bytes:
    from matplotlib.backends import backend_ps

    make_opaque(figure)
    # matplotlib finds a font's bounds by drawing all its thousands of glyphs, which takes seconds.
    # It has no setting for that. Should it rename this private function, an EPS is only slower.
    backend: Any = backend_ps
    own_bounds = getattr(backend, "_bounds", None)
    backend._bounds = _stated_bounds
    try:
        figure.savefig(output := io.BytesIO(), format="eps", dpi=spec.dpi)
    finally:
        backend._bounds = own_bounds
    return output.getvalue()


def _stated_bounds(font: Any) -> tuple[int, int, int, int]:
    head = font["head"]
    return head.xMin, head.yMin, head.xMax, head.yMax


def _as_tiff(figure: Figure, spec: FigureSpec) -> bytes:
    """matplotlib's own TIFF has an alpha channel, which journals refuse."""
    figure.set_dpi(spec.dpi)
    canvas: Any = FigureCanvasAgg(figure)
    rgba, size = canvas.print_to_buffer()
    image = Image.frombuffer("RGBA", size, rgba).convert("L" if spec.grey else "RGB")
    output = io.BytesIO()
    image.save(output, "TIFF", compression="tiff_lzw", dpi=(spec.dpi, spec.dpi))
    return output.getvalue()
