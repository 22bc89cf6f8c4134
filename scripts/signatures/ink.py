"""Grey images, in which 255 is paper, and what is done to all of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import choices, random, uniform
from typing import TypeAlias, TypeVar

import cv2
import numpy as np
from PIL import Image as Picture

Image: TypeAlias = np.ndarray
Box: TypeAlias = tuple[float, float, float, float]
Kind = TypeVar("Kind")

# What the network sees of a page. The same number stands in signatures/handwritten/detector.ts.
SEEN_PIXELS = 640 * 496
# Pages are drawn this much finer, so that thin strokes turn grey as they do when a real page is shrunk.
FINE = 2


@dataclass
class Page:
    image: Image
    signatures: list[Box] = field(default_factory=list)
    # Nobody can tell whether these are meant as a signature.
    initials: list[Box] = field(default_factory=list)
    # Where a signature would go: above a line, or under a letter's closing.
    places: list[Box] = field(default_factory=list)
    # Where a date, a name or an address would be filled in by hand.
    blanks: list[Box] = field(default_factory=list)
    # Things that are no signature, but might pass for one.
    lookalikes: list[Box] = field(default_factory=list)
    # A copier would lose such a signature altogether.
    has_faint_ink: bool = False


def chance(probability: float) -> bool:
    return random() < probability


def by_share(shares: Mapping[Kind, float]) -> Kind:
    return choices(list(shares), list(shares.values()))[0]


def spread(low: float, high: float) -> float:
    """Even on a logarithmic scale."""
    return float(np.exp(uniform(np.log(low), np.log(high))))


def paper(width: float, height: float) -> Image:
    return np.full((max(1, int(height)), max(1, int(width))), 255, np.uint8)


def resized(image: Image, width: float, height: float) -> Image:
    method = cv2.INTER_AREA if width < image.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(image, (max(1, round(width)), max(1, round(height))), interpolation=method)


def shrunk(image: Image, width: int, height: int, is_soft: bool = False) -> Image:
    """The product shrinks a page with Lanczos' filter, and what made the file may have used a softer one."""
    method = Picture.Resampling.BOX if is_soft else Picture.Resampling.LANCZOS
    return np.array(Picture.fromarray(image).resize((width, height), method))


def fitted(image: Image, width: float, height: float) -> Image:
    scale = min(width / image.shape[1], height / image.shape[0])
    return resized(image, image.shape[1] * scale, image.shape[0] * scale)


def trimmed(image: Image) -> Image:
    x, y, width, height = cv2.boundingRect((image < 225).astype(np.uint8))
    return image[y : y + height, x : x + width] if width else image


def turned(image: Image, degrees: float, slant: float = 0) -> Image:
    height, width = image.shape
    matrix = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    matrix[:, :2] = matrix[:, :2] @ [[1, -slant], [0, 1]]
    corners = np.array([[0, 0], [width, 0], [0, height], [width, height]]) @ matrix[:, :2].T
    matrix[:, 2] = 1 - corners.min(0)
    size = (np.ptp(corners, axis=0) + 3).astype(int).tolist()
    return trimmed(cv2.warpAffine(image, matrix, size, borderValue=255))


def wobbled(image: Image, pixels: float, wavelength: float) -> Image:
    image = np.pad(image, int(3 * pixels) + 1, constant_values=255)
    height, width = image.shape
    coarse = np.random.normal(0, pixels, (int(height / wavelength) + 2, int(width / wavelength) + 2, 2))
    shift = cv2.resize(coarse.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
    shift[..., 0] += np.arange(width, dtype=np.float32)
    shift[..., 1] += np.arange(height, dtype=np.float32)[:, None]
    return trimmed(cv2.remap(image, shift, None, cv2.INTER_LINEAR, borderValue=255))


def faded(image: Image, strength: float) -> Image:
    return 255 - cv2.convertScaleAbs(255 - image, alpha=strength)


def blotches(width: int, height: int, count: int) -> np.ndarray:
    """Smooth noise between about 0 and 1, with `count` ups and downs each way."""
    coarse = np.random.random((count, count)).astype(np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def large_marks(image: Image) -> list[Box]:
    """Ink that is taller than print, and less than a table or a frame."""
    _, _, stats, _ = cv2.connectedComponentsWithStats((image < 0.78 * np.median(image)).astype(np.uint8))
    return [(x, y, x + w, y + h) for x, y, w, h, _ in stats[1:].tolist() if 28 < h < 400 and 20 < w < 600]


def imprint(page: Image, mark: Image, x: float, y: float) -> Box:
    """Prints a mark over what is there."""
    left, top = int(x), int(y)
    right, bottom = left + mark.shape[1], top + mark.shape[0]
    area = page[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    if area.size:
        part = mark[max(-top, 0) :, max(-left, 0) :][: area.shape[0], : area.shape[1]]
        area[:] = cv2.multiply(area, part, scale=1 / 255)
    return left, top, right, bottom
