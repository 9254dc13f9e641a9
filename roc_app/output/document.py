"""A document's parts, for the PDF and Word writers alike."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from roc_app.core.tables import ResultTable


@dataclass(frozen=True)
class Heading:
    text: str
    # 0 is the title.
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    text: str
    small: bool = False


@dataclass(frozen=True)
class Picture:
    png: bytes
    width_mm: float
    caption: str
    # The keys of its charts.
    panels: Sequence[str] = ()

    @cached_property
    def height_mm(self) -> float:
        width, height = Image.open(io.BytesIO(self.png)).size
        return self.width_mm * height / width


Block = Heading | Paragraph | Picture | ResultTable


@dataclass(frozen=True)
class Document:
    title: str
    footer: str
    blocks: list[Block]

    @property
    def texts(self) -> list[str]:
        return [self.title, self.footer, *texts_of(self.blocks)]


def texts_of(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, ResultTable):
            yield from (block.title, *block.headings, *block.block_headings.values(), *block.notes)
            yield from (cell for row in block.texts for cell in row)
        else:
            yield block.caption if isinstance(block, Picture) else block.text
