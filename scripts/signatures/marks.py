"""Small things that stand where signatures do, and are none: stamps, logos, script type, filled-in blanks."""

from random import choice, randint, uniform

import cv2
import numpy as np

import pen
from ink import Image, blotches, chance, faded, fitted, imprint, paper, trimmed, turned, wobbled
from lettering import FONTS, figure, lettered, name, prose, symbol

STAMP_WORDS = ["RECEIVED", "PAID", "APPROVED", "COPY", "CONFIDENTIAL", "DRAFT", "SIGN HERE", "Original"]


def _centred(image: Image, mark: Image, height: float) -> None:
    imprint(image, mark, (image.shape[1] - mark.shape[1]) / 2, image.shape[0] * height - mark.shape[0] / 2)


def stamp() -> Image:
    font = choice(FONTS["text"] + FONTS["display"])
    if chance(0.5):
        image = paper(200, 200)
        for radius in (97, 92, 62)[chance(0.5) :]:
            cv2.circle(image, (100, 100), radius, 0, randint(1, 3), cv2.LINE_AA)
        ring = paper(560, 100)
        imprint(ring, lettered(prose(9).upper(), font, 22), 0, 12)
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
        imprint(image, 255 - cv2.warpPolar(255 - np.rot90(ring, -1), (200, 200), (100, 100), 100, flags), 0, 0)
        _centred(image, symbol(80) if chance(0.6) else lettered(figure(), font, 22), 0.5)
    else:
        title = lettered(choice(STAMP_WORDS), font, uniform(28, 44))
        image = paper(title.shape[1] + 60, uniform(70, 120))
        if chance(0.7):
            cv2.rectangle(image, (3, 3), (image.shape[1] - 4, image.shape[0] - 4), 0, randint(1, 4))
        _centred(image, title, 0.33)
        _centred(image, lettered(choice([figure, name])(), font, 19), 0.75)
    wear = np.clip(blotches(image.shape[1], image.shape[0], randint(3, 40)) + uniform(0.1, 0.8), 0, 1)
    image = (255 - (255 - image) * wear).astype(np.uint8)
    return turned(faded(image, uniform(0.45, 1)), uniform(-25, 25))


def script_type() -> Image:
    return trimmed(lettered(name(), choice(FONTS["script"]), uniform(26, 64)))


def logo() -> Image:
    word = lettered(name(), choice(FONTS[choice(["display", "script", "text"])]), uniform(30, 70))
    height, width = word.shape
    image = paper(width + 260, height + 130)
    imprint(image, word, 130, 50)
    if chance(0.6):
        imprint(image, symbol(uniform(50, 110)), uniform(10, 40), uniform(15, 45))
    if chance(0.5):
        imprint(image, lettered(prose(3).upper(), choice(FONTS["text"]), 12), 135, height + 58)
    if chance(0.4):
        axes = (width // 2 + 25, height // 2 + 22)
        start, length = uniform(0, 360), choice([360, uniform(90, 220)])
        cv2.ellipse(image, (130 + width // 2, 50 + height // 2), axes, 0, start, start + length, 0, randint(2, 7))
    image = trimmed(image)
    return 255 - faded(np.pad(image, 12, constant_values=255), uniform(0.6, 1)) if chance(0.15) else image


def filled_in() -> Image:
    """A date, a sum or a name in separate letters, as people fill in forms."""
    if chance(0.4):
        return fitted(pen.date(), 240, uniform(24, 55))
    text = choice([figure(), figure(), name().upper(), prose(randint(1, 4))])
    image = wobbled(lettered(text, choice(FONTS["hand"]), uniform(22, 40)), uniform(0.5, 1.6), 14)
    return turned(image, uniform(-4, 5), uniform(-0.1, 0.3))


def typed_name() -> Image:
    return lettered(choice(["", "/s/ ", "[", "X "]) + name(), choice(FONTS["text"]), uniform(16, 34))


def bar_code() -> Image:
    rows = choice([1, 25])
    modules = (np.random.random((rows, 25 if rows > 1 else 70)) > 0.5).astype(np.uint8) * 255
    return cv2.resize(modules, (100, 100) if rows > 1 else (210, 50), interpolation=cv2.INTER_NEAREST)


def remark() -> Image:
    mark = pen.remark()
    return fitted(mark, mark.shape[1] * uniform(0.4, 0.9), 220)


def dirt() -> Image:
    """The specks that a copier makes of a shadow or a tint."""
    width, height = randint(120, 400), randint(30, 200)
    density = np.clip(blotches(width, height, randint(2, 8)), 0, 1) ** 3 * uniform(0.05, 0.5)
    return (np.random.random((height, width)) > density).astype(np.uint8) * 255
