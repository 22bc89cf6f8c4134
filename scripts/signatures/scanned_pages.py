"""Labelled scans, and the signatures cut out of them."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image as Picture

from crops import cutout
from ink import FINE, SEEN_PIXELS, Box, Image, Page, resized

# One document in so many is kept from training, to calibrate the score on.
HELD_OUT_OF = 8
DOCUMENT_ID_LENGTH = 8
OWN_SOURCE = "held-out scans"


@dataclass
class Scan:
    page: Page
    source: str
    is_held_out: bool
    cutouts: list[Image] = field(default_factory=list)
    # They are neither right nor wrong to find.
    initials: list[Box] = field(default_factory=list)


def _scaled(boxes: list[Box], scale: float) -> list[Box]:
    return [(x0 * scale, y0 * scale, x1 * scale, y1 * scale) for x0, y0, x1, y1 in boxes]


def load_scans(folder: Path) -> Iterator[Scan]:
    """A document's pages are held out together."""
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        with Picture.open(folder / label["file"]) as picture:
            picture.seek(label["page"] - 1)
            image = np.array(picture.convert("L"))
        scale = FINE * (SEEN_PIXELS / image.size) ** 0.5
        cutouts = (cutout(image[y0:y1, x0:x1]) for x0, y0, x1, y1 in label["boxes"])
        yield Scan(
            Page(resized(image, image.shape[1] * scale, image.shape[0] * scale), _scaled(label["boxes"], scale)),
            label.get("source", OWN_SOURCE),
            zlib.crc32(Path(label["file"]).stem[:DOCUMENT_ID_LENGTH].encode()) % HELD_OUT_OF == 0,
            [each for each in cutouts if each is not None],
            _scaled(label.get("initials", []), scale),
        )
