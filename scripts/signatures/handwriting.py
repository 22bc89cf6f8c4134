"""Signatures, notes and dates: real ones bent out of shape, and made-up ones."""

from random import choice, randint, uniform

import cv2
import numpy as np

import pen
from crops import Crops
from ink import Image, by_share, chance, faded, fitted, imprint, paper, resized, trimmed, turned, wobbled
from scrawls import scrawl


def _with_other_pen(image: Image) -> Image:
    if chance(0.25):
        return cv2.erode(image, np.ones((choice([2, 3]),) * 2, np.uint8))
    thinned = cv2.dilate(image, np.ones((choice([2, 3]),) * 2, np.uint8))
    return thinned if chance(0.5) and (thinned < 128).sum() > 0.4 * (image < 128).sum() else image


def inked(mark: Image, strength: float) -> Image:
    """`strength` is how dark the darkest strokes are. Blue ink and pencil have about 0.4."""
    return faded(mark, strength * 255 / max(255 - float(np.percentile(mark, 1)), 60))


def ink_strength() -> float:
    return uniform(0.3, 0.65) if chance(0.3) else uniform(0.65, 1.3)


def _letters_of(signature: Image, start: float, heights: float) -> Image:
    """A piece that is so many times as wide as it is high."""
    height, width = signature.shape
    left = int(start * width)
    return trimmed(signature[:, left : left + max(int(height * heights), width // 4)]).copy()


def _short_signature(crops: Crops) -> Image:
    """Outside America many sign with a few letters or a scrawl, and underline them."""
    whole = pen.signature() if chance(0.1) else choice(crops.signatures)
    image = scrawl() if chance(0.4) else _letters_of(whole, choice([0, 0, uniform(0.3, 0.6)]), uniform(0.9, 2.4))
    return pen.underlined(image) if chance(0.4) else image


def _long_signature(crops: Crops) -> Image:
    image = by_share({pen.signature: 1, scrawl: 1, lambda: choice(crops.signatures): 8})()
    if chance(0.75):
        return image
    # The first name of one person, and the last name of another.
    other = choice(crops.signatures)
    other = resized(other, other.shape[1] * len(image) / len(other), len(image))
    return np.hstack([image[:, : image.shape[1] // 2], other[:, other.shape[1] // 2 :]])


def signature(crops: Crops, is_short: bool, degrees: float) -> Image:
    image = _short_signature(crops) if is_short else _long_signature(crops)
    image = _with_other_pen(resized(image, image.shape[1] * uniform(0.65, 1.3), image.shape[0]))
    return turned(wobbled(image, uniform(0, 4), 70), degrees, uniform(-0.3, 0.35))


def writing(image: Image, height: float, degrees: float = 0) -> Image:
    mark = fitted(_with_other_pen(image), 380, height)
    return turned(mark, degrees + uniform(-5, 6), uniform(-0.2, 0.3))


def date(crops: Crops, height: float, degrees: float = 0) -> Image:
    image = pen.date() if chance(0.25) else choice(crops.dates)
    return writing(_letters_of(image, 0, uniform(1.2, 2.2)) if chance(0.2) else image, height, degrees)


def _word(crops: Crops, height: float, is_among_others: bool) -> Image:
    if is_among_others and chance(0.35):
        # The hands that sign also write notes, or the hand alone would tell which is which.
        return writing(_letters_of(choice(crops.signatures), uniform(0.1, 0.7), uniform(1.2, 3)), height)
    if chance(0.15):
        return date(crops, height)
    word = choice(crops.words)
    return writing(_letters_of(word, uniform(0, 0.5), uniform(1.5, 3)) if chance(0.4) else word, height)


def note(crops: Crops) -> Image:
    image, height, lines = paper(800, 340), uniform(26, 60), choice([1, 1, 2, 2, 3, 5])
    for line in range(lines):
        x = uniform(0, 40)
        for _ in range(randint(1, 2 + lines // 3)):
            x = imprint(image, _word(crops, height, lines > 1), x, line * height)[2] + 12
    image = trimmed(image)
    if chance(0.2):
        image = pen.underlined(image)
    return inked(turned(image, uniform(-8, 35) if chance(0.5) else 0), ink_strength())
