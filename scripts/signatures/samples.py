"""Chooses what the network sees next."""

from collections import deque
from random import choice, uniform
from typing import NamedTuple

from crops import Crops
from illustrations import illustrated_page
from ink import Box, Page, by_share, chance
from signing import annotated, picture, signed, signed_anew

HARD_REMEMBERED = 400
# Making a subject costs as much as learning from it, so each is kept to be captured a second time.
WAITING = 300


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


def _lookalike_on(pages: list[Page]) -> Subject:
    page = choice(pages)
    return one_of(page, page.lookalikes if chance(0.85) else [])


class Samples:
    def __init__(
        self, scans: list[Page], receipts: list[Page], printed: list[Page], generated: list[Page], crops: Crops
    ) -> None:
        self.scans, self.receipts, self.printed, self.generated, self.crops = scans, receipts, printed, generated, crops
        self.signed_scans = [page for page in scans if page.signatures]
        self.marked_scans = [page for page in scans if page.lookalikes]
        self.illustrated = [page for page in printed if page.lookalikes]
        # The subjects of the windows that went worst. Each is captured anew when it comes again.
        self.hard: deque[Subject] = deque(maxlen=HARD_REMEMBERED)
        self.waiting: deque[Subject] = deque()

    def _signed(self, pages: list[Page]) -> Subject:
        page = signed(choice(pages), self.crops)
        others = page.lookalikes + page.places + page.initials
        return one_of(page, page.signatures if page.signatures and chance(0.7) else others)

    def _signed_scan(self) -> Subject:
        page = choice(self.signed_scans)
        if chance(0.55):
            page = signed_anew(page, self.crops)
        return one_of(page, page.signatures)

    def _picture(self) -> Subject:
        page = picture(self.crops)
        return one_of(page, page.signatures + page.initials + page.lookalikes)

    def next(self) -> Subject:
        if len(self.waiting) > WAITING:
            return self.waiting.popleft()
        subject = self._new()
        self.waiting.append(subject)
        return subject

    def _new(self) -> Subject:
        shares = {
            self._signed_scan: 20,
            lambda: _lookalike_on(self.marked_scans): 11,
            lambda: one_of(*annotated(choice(self.scans), self.crops)): 10,
            lambda: self._signed(self.scans): 5,
            lambda: self._signed(self.receipts): 2,
            lambda: _lookalike_on(self.receipts): 2,
            lambda: self._signed(self.generated): 29,
            lambda: self._signed(self.printed): 6,
            lambda: _lookalike_on(self.illustrated): 5,
            lambda: _lookalike_on([illustrated_page()]): 12,
            self._picture: 3,
            lambda: choice(self.hard): 12 * len(self.hard) / HARD_REMEMBERED,
        }
        return by_share(shares)()
