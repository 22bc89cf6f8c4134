"""Real signatures, other handwriting and stamps, cut out of pages, as ink on white."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ink import Image, resized, trimmed

CUTOUT_WIDTH = 420
# The sources that have pages too are kept for judging. `cedar` and `cn-seals` are copies whose terms are unknown.
SOURCES = ("fara-short", "fara-found", "poilus", "dhsd")


@dataclass
class Crops:
    signatures: list[Image]
    dates: list[Image]
    words: list[Image]
    stamps: list[Image]


def cutout(area: Image, least_kept: float = 0.7) -> Image | None:
    """The large strokes in a box, without the type around them. None if too little is left."""
    ink = (area < 160).astype(np.uint8)
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    height, width = area.shape
    is_tall = stats[:, cv2.CC_STAT_HEIGHT] > 0.3 * height
    is_long = (stats[:, cv2.CC_STAT_WIDTH] > 0.12 * width) & (stats[:, cv2.CC_STAT_HEIGHT] > 0.12 * height)
    kept = ink & (is_tall | is_long)[labels]
    if kept.sum() < least_kept * ink.sum() or not 0.01 < kept.mean() < 0.3:
        return None
    strokes = trimmed(np.where(cv2.dilate(kept, np.ones((3, 3), np.uint8)), area, 255).astype(np.uint8))
    if strokes.shape[1] < 0.7 * width:
        return None
    return _at_usual_width(strokes)


def _at_usual_width(image: Image) -> Image:
    return resized(image, CUTOUT_WIDTH, CUTOUT_WIDTH * image.shape[0] / image.shape[1])


def _on_white(image: Image) -> Image:
    """Otherwise the paper would tell which collection, and so which class, a crop is from."""
    paper = cv2.blur(cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((15, 15), np.uint8)), (9, 9))
    ink = 1 - image / np.maximum(paper, 1)
    strength = ink / max(float(np.percentile(ink, 99)), 0.1)
    return (255 - 255 * np.clip((strength - 0.2) / 0.7, 0, 1)).astype(np.uint8)


def _without_rule(image: Image) -> Image:
    """A line that ends with the crop would give away its box. Strokes that cross the line are mended."""
    ink = 255 - image
    thick = cv2.dilate(ink, np.ones((3, 1), np.uint8))
    rule = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones((1, image.shape[1] // 2 | 1), np.uint8)) > 100
    rest = np.where(rule, 0, ink).astype(np.uint8)
    return 255 - np.minimum(ink, cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((11, 1), np.uint8)))


def _read(folder: Path) -> list[tuple[str, Image]]:
    entries = map(json.loads, (folder / "index.jsonl").read_text().splitlines())
    return [
        (entry["source"], _on_white(cv2.imread(str(folder / entry["file"]), cv2.IMREAD_GRAYSCALE)))
        for entry in entries
        if entry["source"] in SOURCES
    ]


def load_crops(folder: Path) -> Crops:
    signatures = [
        cutout(_without_rule(image), 0.5) if source == "fara-found" else _at_usual_width(trimmed(image))
        for source, image in _read(folder / "signatures")
    ]
    writing = [
        (source, trimmed(_without_rule(image) if source == "fara-found" else image))
        for source, image in _read(folder / "handwriting")
    ]
    return Crops(
        [image for image in signatures if image is not None],
        [image for source, image in writing if source.startswith("fara")],
        [image for source, image in writing if not source.startswith("fara")],
        [image for _, image in _read(folder / "stamps")],
    )
