"""Puts signatures on pages, and other handwriting around them."""

from dataclasses import replace
from random import choice, randint, uniform

import cv2
import numpy as np

import figures
import handwriting
import marks
import pen
from crops import Crops
from handwriting import ink_strength, inked
from ink import Box, Image, Page, by_share, chance, fitted, imprint, paper, spread
from lettering import ALPHABETS, FONTS, lettered, name, prose

# The labelled boxes leave about this much paper around the ink.
MARGIN = 4
# A short signature up to this size, with no line or name beside it, looks just like initials in a margin.
LARGEST_INITIALS = 130


def _stamp(crops: Crops) -> Image:
    return inked(choice(crops.stamps), uniform(0.4, 1)) if chance(0.15) else marks.stamp()


def _tucked_under(mark: Image, date: Image, across: int) -> int:
    """How far down from the mark's top a date starts that just touches its strokes."""
    lowest = ((mark < 200) * np.arange(len(mark))[:, None]).max(0)[across : across + date.shape[1]]
    highest = np.where(date < 200, np.arange(len(date))[:, None], len(date)).min(0)[: len(lowest)]
    return int((lowest - highest).max())


def _add_date(page: Page, mark: Image, box: Box, degrees: float, strength: float, crops: Crops) -> None:
    x0, y0, x1, y1 = box
    is_under = chance(0.75 if degrees > 10 else 0.35)
    date = handwriting.date(crops, uniform(18, 36) if is_under else uniform(22, 48), degrees * is_under)
    if is_under:
        across = int(uniform(0.2, 0.95) * mark.shape[1])
        corner = x0 + across, y0 + _tucked_under(mark, date, across) + uniform(-4, 8)
    else:
        corner = x1 + spread(8, 120), y1 - len(date)
    imprint(page.image, inked(date, strength), *corner)


def _sign(page: Page, place: Box, crops: Crops, is_alone: bool = False) -> None:
    left, top, right, bottom = place
    is_short = chance(0.35)
    degrees = uniform(-5, 40) if is_short or chance(0.1) else uniform(-6, 9)
    width = min(spread(60, 240) if is_short else spread(100, 480), (right - left) * 1.15)
    height = max(bottom - top, 45) * (uniform(0.8, 1.9) if chance(0.85) else uniform(1.9, 3))
    mark = fitted(handwriting.signature(crops, is_short, degrees), width, min(height, 230))
    strength = ink_strength()
    page.has_faint_ink |= strength < 0.65
    height, width = mark.shape
    x, y = left + uniform(-10, min(120, max(0, right - left - width))), bottom - height * uniform(0.55, 1.05)
    if chance(0.07):
        # A pasted photograph of a signature brings its own grey paper.
        imprint(page.image, np.full((height + 16, width + 24), int(uniform(170, 245)), np.uint8), x - 12, y - 8)
    x0, y0, x1, y1 = imprint(page.image, inked(mark, strength), x, y)
    is_initials = is_alone and is_short and max(width, height) <= LARGEST_INITIALS
    (page.initials if is_initials else page.signatures).append((x0 - MARGIN, y0 - MARGIN, x1 + MARGIN, y1 + MARGIN))
    if chance(0.4 if is_short else 0.2):
        _add_date(page, inked(mark, 1), (x0, y0, x1, y1), degrees, strength, crops)
    if chance(0.18) and not is_initials:
        stamp = inked(fitted(_stamp(crops), uniform(130, 260), 220), min(strength, 0.9) * uniform(0.6, 1.3))
        imprint(page.image, stamp, x + uniform(-150, 0.9 * width), y + height / 2 - uniform(0.1, 0.9) * len(stamp))


def _overlaps(box: Box, others: list[Box]) -> bool:
    return any(box[0] < x1 and x0 < box[2] and box[1] < y1 - 12 and y0 + 12 < box[3] for x0, y0, x1, y1 in others)


def _paper_grey(page: Page) -> float:
    return float(np.median(page.image[::16, ::16]))


def _room(page: Page, width: int, height: int, around: Box | None = None) -> Box | None:
    """A place with little or no print."""
    rows, columns = page.image.shape
    usual_grey = _paper_grey(page)
    for _ in range(12):
        x, y = uniform(0, columns - width), uniform(0, rows - height)
        if around:
            x, y = around[0] + uniform(-300, 300), around[1] + uniform(-170, 170)
        box = x, y, x + width, y + height
        is_inside = 0 <= x <= columns - width and 0 <= y <= rows - height
        if is_inside and not _overlaps(box, page.signatures + page.initials):
            grey = page.image[int(y) : int(y) + height, int(x) : int(x) + width].mean()
            if grey > max(usual_grey - spread(1, 15), 150):
                return box
    return None


def _copy(page: Page) -> Page:
    return replace(
        page,
        image=page.image.copy(),
        signatures=list(page.signatures),
        initials=list(page.initials),
        lookalikes=list(page.lookalikes),
    )


def _scribble(page: Page, crops: Crops, around: Box | None = None) -> Box | None:
    """Adds a note, a date, a stamp or initials, and gives its place."""
    if around is None and chance(0.2) and (room := _room(page, 200, 130)):
        mark = fitted(handwriting.signature(crops, True, uniform(-5, 40)), spread(45, LARGEST_INITIALS), 100)
        page.initials.append(imprint(page.image, inked(mark, ink_strength()), room[0] + 30, room[1] + 15))
        return page.initials[-1]
    kinds = {
        lambda: handwriting.note(crops): 5,
        lambda: inked(handwriting.date(crops, uniform(25, 65), choice([0, uniform(0, 35)])), ink_strength()): 2,
        lambda: _stamp(crops): 2,
        pen.pen_mark: 1,
    }
    mark = by_share(kinds)()
    if room := _room(page, mark.shape[1], mark.shape[0], around):
        page.lookalikes.append(imprint(page.image, mark, room[0], room[1]))
    return room


def _print_name(page: Page, place: Box) -> None:
    """The signer's name and office close under the place, perhaps with a line, and with words above."""
    left, top, right, y = place
    if chance(0.3):
        cv2.line(page.image, (int(left), int(y)), (int(right), int(y)), 0, choice([1, 2]))
    alphabet = "text" if chance(0.75) else choice(list(ALPHABETS))
    font, size, is_centred = choice(FONTS[alphabet]), uniform(14, 23), chance(0.6)

    def write(text: str, y: float) -> float:
        line = lettered(text, font, size)
        return imprint(page.image, line, left + is_centred * (90 - line.shape[1] / 2) + uniform(-15, 15), y)[3]

    for row in range(choice([0, 0, 1, 1, 3])):
        write(prose(randint(1, 4), alphabet), top - (row + 1) * size * 1.25)
    signer = choice(["({})", "{}"]).format(name()) if alphabet == "text" else prose(2, alphabet)
    for text in [signer, prose(3, alphabet), prose(4, alphabet)][: randint(1, 3)]:
        y = write(text, y + 4)


def _fill_in(page: Page, blank: Box, crops: Crops) -> None:
    left, top, right, bottom = blank
    height = (bottom - top) * uniform(0.8, 1.3)
    kinds = {
        lambda: handwriting.writing(choice(crops.words), height): 3,
        lambda: handwriting.date(crops, height): 2,
    }
    mark = by_share(kinds)()
    mark = inked(fitted(mark, min(mark.shape[1], right - left), len(mark)), ink_strength())
    page.lookalikes.append(imprint(page.image, mark, left + uniform(3, 40), bottom - len(mark) * uniform(0.75, 1.05)))


def signed(unsigned: Page, crops: Crops) -> Page:
    """Each place gets a signature, something that is none, or nothing."""
    page = _copy(unsigned)
    if (not page.places or chance(0.3)) and (room := _room(page, 300, 150)):
        place = room[0], room[1] + 25, room[2], room[1] + 25 + uniform(25, 90)
        if chance(0.8):
            _print_name(page, place)
            page.places = [*page.places, place]
        else:
            _sign(page, place, crops, is_alone=True)
    for place in page.places:
        if _overlaps(place, page.signatures):
            continue
        if chance(0.72):
            _sign(page, place, crops)
        elif chance(0.7):
            kinds = [marks.script_type, marks.typed_name, marks.logo, lambda: _stamp(crops)]
            mark = handwriting.date(crops, uniform(25, 60)) if chance(0.35) else choice(kinds)()
            mark = fitted(mark, min(mark.shape[1], place[2] - place[0]), 160)
            page.lookalikes.append(imprint(page.image, mark, place[0] + 8, place[3] - len(mark) * uniform(0.8, 1.1)))
    for blank in page.blanks:
        if chance(0.6):
            _fill_in(page, blank, crops)
    if chance(0.5):
        _scribble(page, crops, choice([None, *page.signatures]))
    return page


def annotated(scan: Page, crops: Crops) -> tuple[Page, list[Box]]:
    """A scan with one more note, date or stamp, and its place if there was room for it."""
    page = _copy(scan)
    place = _scribble(page, crops)
    return page, [place] if place else []


def picture(crops: Crops) -> Page:
    """One small picture on blank paper, as those of Office files are searched."""
    page = Page(paper(900, 600))
    if chance(0.5):
        _sign(page, (250, 250, 700, 250 + uniform(40, 110)), crops, is_alone=True)
    else:
        mark = choice([marks.logo, marks.logo, marks.script_type, marks.stamp, figures.engraving, figures.sketch])()
        page.lookalikes.append(imprint(page.image, fitted(mark, spread(100, 400), 200), 250, 200))
    return page


def signed_anew(scan: Page, crops: Crops) -> Page:
    """A scan with other signatures in the place of its own."""
    page = Page(scan.image.copy(), initials=list(scan.initials))
    paper_grey = _paper_grey(scan)
    for x0, y0, x1, y1 in scan.signatures:
        page.image[max(0, int(y0)) : int(y1), max(0, int(x0)) : int(x1)] = paper_grey
    for place in scan.signatures:
        if chance(0.9):
            _sign(page, place, crops)
    return page
