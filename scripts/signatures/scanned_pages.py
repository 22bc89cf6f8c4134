"""Labelled scans, and the signatures cut out of them."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image as Picture

from crops import cutout
from ink import FINE, SEEN_PIXELS, Box, Image, Page, large_marks, resized

# One document in so many is kept from training, to calibrate the score on.
HELD_OUT_OF = 8
DOCUMENT_ID_LENGTH = 8
OWN_SOURCE = "held-out scans"
# These are model-labelled.
SIGNED_RECEIPTS = {"217.jpg", "239.jpg"}


@dataclass
class Scan:
    page: Page
    source: str
    is_held_out: bool
    cutouts: list[Image] = field(default_factory=list)


def _scaled(boxes: list[Box], scale: float) -> list[Box]:
    return [(x0 * scale, y0 * scale, x1 * scale, y1 * scale) for x0, y0, x1, y1 in boxes]


def _is_within(box: Box, others: list[Box]) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return any(x0 < x < x1 and y0 < y < y1 for x0, y0, x1, y1 in others)


def _page_of(image: Image, signatures: list[Box], initials: list[Box]) -> Page:
    scale = FINE * (SEEN_PIXELS / image.size) ** 0.5
    fine = resized(image, image.shape[1] * scale, image.shape[0] * scale)
    page = Page(fine, _scaled(signatures, scale), _scaled(initials, scale))
    page.lookalikes = [box for box in large_marks(fine) if not _is_within(box, page.signatures)]
    return page


def _read(file: Path, page: int = 1) -> Image:
    with Picture.open(file) as picture:
        picture.seek(page - 1)
        return np.array(picture.convert("L"))


def load_scans(folder: Path) -> Iterator[Scan]:
    """A document's pages are held out together."""
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        image = _read(folder / label["file"], label["page"])
        cutouts = (cutout(image[y0:y1, x0:x1]) for x0, y0, x1, y1 in label["boxes"])
        yield Scan(
            _page_of(image, label["boxes"], label.get("initials", [])),
            label.get("source", OWN_SOURCE),
            zlib.crc32(Path(label["file"]).stem[:DOCUMENT_ID_LENGTH].encode()) % HELD_OUT_OF == 0,
            [each for each in cutouts if each is not None],
        )


def load_receipts(corpus: Path) -> list[Page]:
    """Unsigned ones, for their creases, shadows, ticks and written sums."""
    folder = corpus / "fields/receipts"
    labels = map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
    names = {label["file"] for label in labels if label["split"] == "train"}
    counted_in_false_alarms = {file.name for file in (corpus / "ocr/receipts").iterdir()}
    return [
        _page_of(_read(folder / name), [], []) for name in sorted(names - SIGNED_RECEIPTS - counted_in_false_alarms)
    ]
