"""Chooses what the network sees next."""

from collections import deque
from random import choice, choices, uniform
from typing import NamedTuple

from crops import Crops
from ink import Box, Page, chance
from signing import annotated, picture, signed, signed_anew

HARD_REMEMBERED = 400


class Subject(NamedTuple):
    page: Page
    centre: tuple[float, float]


def _inked_point(page: Page) -> tuple[float, float]:
    height, width = page.image.shape
    for _ in range(5):
        x, y = uniform(0, width), uniform(0, height)
        if page.image[max(0, int(y) - 60) : int(y) + 60, max(0, int(x) - 60) : int(x) + 60].mean() < 252:
            break
    return x, y


def one_of(page: Page, boxes: list[Box]) -> Subject:
    if not boxes:
        return Subject(page, _inked_point(page))
    x0, y0, x1, y1 = choice(boxes)
    return Subject(page, ((x0 + x1) / 2, (y0 + y1) / 2))


class Samples:
    def __init__(self, scans: list[Page], printed: list[Page], generated: list[Page], crops: Crops) -> None:
        self.scans, self.printed, self.generated, self.crops = scans, printed, generated, crops
        self.signed_scans = [page for page in scans if page.signatures]
        self.illustrated = [page for page in printed if page.lookalikes]
        # The subjects of the windows that went worst. Each is captured anew when it comes again.
        self.hard: deque[Subject] = deque(maxlen=HARD_REMEMBERED)

    def _signed(self, pages: list[Page]) -> Subject:
        page = signed(choice(pages), self.crops)
        return one_of(page, page.signatures if page.signatures and chance(0.7) else page.lookalikes + page.places)

    def _signed_scan(self) -> Subject:
        page = choice(self.signed_scans)
        if chance(0.45):
            page = signed_anew(page, self.crops)
        return one_of(page, page.signatures)

    def _any_scan(self) -> Subject:
        page = annotated(choice(self.scans), self.crops) if chance(0.6) else choice(self.scans)
        return one_of(page, page.lookalikes)

    def _figure(self) -> Subject:
        page = choice(self.illustrated)
        return one_of(page, page.lookalikes)

    def _picture(self) -> Subject:
        page = picture(self.crops)
        return one_of(page, page.signatures + page.lookalikes)

    def next(self) -> Subject:
        shares = {
            self._signed_scan: 24,
            self._any_scan: 14,
            lambda: self._signed(self.generated): 32,
            lambda: self._signed(self.printed): 10,
            self._figure: 5,
            self._picture: 3,
            lambda: choice(self.hard): 12 * len(self.hard) / HARD_REMEMBERED,
        }
        return choices(list(shares), list(shares.values()))[0]()
