"""Puts signatures on pages, real ones bent out of shape and made-up ones, and other handwriting around them."""

from dataclasses import replace
from random import choice, randint, uniform

import cv2
import numpy as np

import figures
import marks
import pen
from crops import Crops
from ink import Box, Image, Page, chance, faded, fitted, imprint, paper, resized, spread, trimmed, turned, wobbled
from lettering import FONTS, lettered, name, prose

# The labelled boxes leave about this much paper around the ink.
MARGIN = 4


def _with_other_pen(image: Image) -> Image:
    if chance(0.25):
        return cv2.erode(image, np.ones((choice([2, 3]),) * 2, np.uint8))
    thinned = cv2.dilate(image, np.ones((choice([2, 3]),) * 2, np.uint8))
    return thinned if chance(0.5) and (thinned < 128).sum() > 0.4 * (image < 128).sum() else image


def _inked(mark: Image, strength: float) -> Image:
    """`strength` is how dark the darkest strokes are. Blue ink and pencil have about 0.4."""
    return faded(mark, strength * 255 / max(255 - float(np.percentile(mark, 1)), 60))


def _strength() -> float:
    return uniform(0.3, 0.65) if chance(0.35) else uniform(0.65, 1.3)


def _signature(crops: Crops, is_short: bool) -> Image:
    image = pen.signature() if chance(0.15) else choice(crops.signatures)
    height, width = image.shape
    if is_short:
        # Outside America many sign with a few letters, steeply, and underline them.
        image = trimmed(image[:, : max(int(height * uniform(1.2, 2.4)), width // 3)]).copy()
        if chance(0.4):
            image = pen.underlined(image)
    elif chance(0.15):
        # The first name of one person, and the last name of another.
        other = choice(crops.signatures)
        other = resized(other, other.shape[1] * height / other.shape[0], height)
        image = np.hstack([image[:, : width // 2], other[:, other.shape[1] // 2 :]])
    image = _with_other_pen(resized(image, image.shape[1] * uniform(0.7, 1.25), image.shape[0]))
    degrees = uniform(-5, 35) if is_short or chance(0.1) else uniform(-6, 9)
    return turned(wobbled(image, uniform(0, 4), 70), degrees, uniform(-0.3, 0.3))


def _stamp(crops: Crops) -> Image:
    return _inked(choice(crops.stamps), uniform(0.4, 1)) if chance(0.15) else marks.stamp()


def _writing(choices: list[Image], height: float) -> Image:
    mark = turned(_with_other_pen(choice(choices)), uniform(-5, 8), uniform(-0.2, 0.2))
    return _inked(fitted(mark, 380, height), _strength())


def _note(crops: Crops) -> Image:
    image, height = paper(700, 300), uniform(26, 55)
    for line in range(choice([1, 1, 2, 3, 4])):
        x = uniform(0, 40)
        for _ in range(randint(1, 2)):
            x = imprint(image, _writing(crops.words if chance(0.85) else crops.dates, height), x, line * height)[2] + 12
    return turned(image, uniform(-8, 25) if chance(0.4) else 0)


def _sign(page: Page, place: Box, crops: Crops) -> None:
    left, top, right, bottom = place
    is_short = chance(0.3)
    width = min(spread(65, 220) if is_short else spread(100, 480), (right - left) * 1.15)
    mark = fitted(_signature(crops, is_short), width, max(bottom - top, 45) * uniform(0.8, 1.9))
    strength = _strength()
    page.has_faint_ink |= strength < 0.65
    height, width = mark.shape
    x, y = left + uniform(-10, min(120, max(0, right - left - width))), bottom - height * uniform(0.55, 1.05)
    if chance(0.07):
        # A pasted photograph of a signature brings its own grey paper.
        imprint(page.image, np.full((height + 16, width + 24), int(uniform(170, 245)), np.uint8), x - 12, y - 8)
    x0, y0, x1, y1 = imprint(page.image, _inked(mark, strength), x, y)
    page.signatures.append((x0 - MARGIN, y0 - MARGIN, x1 + MARGIN, y1 + MARGIN))
    if chance(0.25):
        date = _writing(crops.dates, uniform(22, 48))
        below = x0 + uniform(0, 0.7) * width, y1 + uniform(-4, 10)
        imprint(page.image, date, *(below if chance(0.4) else (x1 + uniform(15, 120), y1 - len(date))))
    if chance(0.2):
        stamp = _inked(fitted(_stamp(crops), uniform(130, 260), 220), min(strength, 0.9) * uniform(0.6, 1.2))
        imprint(page.image, stamp, x + uniform(-150, 0.9 * width), y + height / 2 - uniform(0.1, 0.9) * len(stamp))


def _overlaps(box: Box, others: list[Box]) -> bool:
    return any(box[0] < x1 and x0 < box[2] and box[1] < y1 - 12 and y0 + 12 < box[3] for x0, y0, x1, y1 in others)


def _room(page: Page, width: int, height: int, around: Box | None = None) -> Box | None:
    """A place with little or no print."""
    rows, columns = page.image.shape
    for _ in range(12):
        x, y = uniform(0, columns - width), uniform(0, rows - height)
        if around:
            x, y = around[0] + uniform(-300, 300), around[1] + uniform(-170, 170)
        box = x, y, x + width, y + height
        is_inside = 0 <= x <= columns - width and 0 <= y <= rows - height
        if is_inside and not _overlaps(box, page.signatures):
            if page.image[int(y) : int(y) + height, int(x) : int(x) + width].mean() > uniform(238, 254):
                return box
    return None


def _copy(page: Page) -> Page:
    return replace(page, image=page.image.copy(), signatures=list(page.signatures), lookalikes=list(page.lookalikes))


def _scribble(page: Page, crops: Crops, around: Box | None = None) -> None:
    draw = choice([_note, _note, _stamp, lambda crops: _writing(crops.dates, uniform(25, 65))])
    mark = draw(crops)
    if room := _room(page, mark.shape[1], mark.shape[0], around):
        page.lookalikes.append(imprint(page.image, mark, room[0], room[1]))


def _print_name(page: Page, place: Box) -> None:
    """The signer's name and office, close under the place, or a line."""
    left, _, right, y = place
    if chance(0.35):
        cv2.line(page.image, (int(left), int(y)), (int(right), int(y)), 0, choice([1, 2]))
    font, size = choice(FONTS["text"]), uniform(14, 23)
    for text in [choice(["({})", "{}"]).format(name()), prose(3), prose(4)][: randint(1, 3)]:
        y = imprint(page.image, lettered(text, font, size), left + uniform(-30, 30), y + 4)[3]


def signed(unsigned: Page, crops: Crops) -> Page:
    """Each place gets a signature, something that is none, or nothing."""
    page = _copy(unsigned)
    if (not page.places or chance(0.3)) and (room := _room(page, 300, 120)):
        place = room[0], room[1], room[2], room[1] + uniform(45, 90)
        page.places = [*page.places, place]
        if chance(0.75):
            _print_name(page, place)
    for place in page.places:
        if _overlaps(place, page.signatures):
            continue
        if chance(0.7):
            _sign(page, place, crops)
        elif chance(0.7):
            kinds = [marks.script_type, marks.typed_name, marks.logo, lambda: _stamp(crops)]
            mark = _writing(crops.dates, uniform(25, 60)) if chance(0.35) else choice(kinds)()
            mark = fitted(mark, min(mark.shape[1], place[2] - place[0]), 160)
            page.lookalikes.append(imprint(page.image, mark, place[0] + 8, place[3] - len(mark) * uniform(0.8, 1.1)))
    if chance(0.5):
        _scribble(page, crops, choice([None, *page.signatures]))
    return page


def annotated(scan: Page, crops: Crops) -> Page:
    """A scan with one more note, date or stamp."""
    page = _copy(scan)
    _scribble(page, crops)
    return page


def picture(crops: Crops) -> Page:
    """One small picture on blank paper, as those of Office files are searched."""
    page = Page(paper(900, 600))
    if chance(0.5):
        _sign(page, (250, 250, 700, 250 + uniform(40, 110)), crops)
    else:
        mark = choice([marks.logo, marks.logo, marks.script_type, marks.stamp, figures.engraving, figures.sketch])()
        page.lookalikes.append(imprint(page.image, fitted(mark, spread(100, 400), 200), 250, 200))
    return page


def signed_anew(scan: Page, crops: Crops) -> Page:
    """A scan with other signatures in the place of its own."""
    page = Page(scan.image.copy())
    for x0, y0, x1, y1 in scan.signatures:
        page.image[max(0, int(y0)) : int(y1), max(0, int(x0)) : int(x1)] = 255
    for place in scan.signatures:
        if chance(0.9):
            _sign(page, place, crops)
    return page
