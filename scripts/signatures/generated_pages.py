"""Unsigned contracts, letters, forms, reports and slides. Signatures are added each time a page is used."""

from collections import defaultdict
from collections.abc import Callable
from random import choice, choices, randint, uniform

import cv2

import figures
import marks
import pen
from ink import FINE, SEEN_PIXELS, Image, Page, by_share, chance, faded, fitted, imprint, paper, resized, spread
from lettering import ALPHABETS, FONTS, figure, lettered, name, prose, symbol

CAPTIONS = ["Signature", "By:", "Signed:", "Tenant", "Authorised signature", "Unterschrift", "Firma", "Witness", "X"]
LABELS = ["Name:", "Date:", "Title:", "Address", "Amount", "Phone", "Place, date"]
CLOSINGS = ["Sincerely,", "Yours faithfully,", "Kind regards", "For and on behalf of", "Mit freundlichen Grüßen"]
# Drawing a chart takes longer than a whole page, so each kind is drawn this often and then used again.
STOCK_SIZE = 250

_stock: dict[Callable[[], Image], list[Image]] = defaultdict(list)


def _from_stock(draw: Callable[[], Image]) -> Image:
    if len(_stock[draw]) == STOCK_SIZE:
        return choice(_stock[draw])
    _stock[draw].append(draw())
    return _stock[draw][-1]


class _Composer:
    """Fills a page from the top, block by block."""

    def __init__(self) -> None:
        shape = by_share({0.707: 8, 0.773: 8, 1.41: 1, 1.78: 1, 0.45: 1})
        self.height = FINE * (SEEN_PIXELS / shape) ** 0.5
        self.page = Page(paper(self.height * shape, self.height))
        self.left = uniform(40, 130)
        self.width = self.height * shape - 2 * self.left
        self.y = uniform(30, 110)
        self.size = spread(12, 23) if chance(0.9) else uniform(24, 36)
        self.font = choice(FONTS["text"])
        self.alphabet = "text" if chance(0.85) else choice([*ALPHABETS, "script"])

    def write(self, text: str, x: float, y: float) -> float:
        return imprint(self.page.image, lettered(text, self.font, self.size), x, y)[2]

    def rule(self, x0: float, y0: float, x1: float, y1: float) -> None:
        cv2.line(self.page.image, (int(x0), int(y0)), (int(x1), int(y1)), choice([0, 0, 110]), choice([1, 1, 2]))

    def lookalike(self, mark: Image, x: float, y: float) -> None:
        self.page.lookalikes.append(imprint(self.page.image, mark, x, y))

    def paragraph(self) -> None:
        font = self.font if self.alphabet == "text" else choice(FONTS[self.alphabet])
        text = lettered(prose(70, self.alphabet), font, self.size)
        for _ in range(randint(1, 7)):
            start = randint(0, max(0, text.shape[1] - int(self.width)))
            length = self.width * choice([1, 1, uniform(0.3, 1)])
            imprint(self.page.image, text[:, start : start + int(length)], self.left, self.y)
            self.y += self.size * 1.35
        if chance(0.08):
            struck = fitted(pen.strike(), uniform(100, 500), self.size * uniform(1, 4))
            self.lookalike(struck, self.left + uniform(0, self.width * 0.6), self.y - len(struck) - 8)
        if chance(0.08):
            self.lookalike(fitted(marks.remark(), 300, 60), self.left + uniform(0, self.width * 0.8), self.y - 40)

    def heading(self) -> None:
        role = choice(["text", "display", "script", self.alphabet])
        text = name() if role not in ALPHABETS else prose(randint(1, 3), role)
        mark = lettered(text, choice(FONTS[role]), spread(22, 90))
        self.lookalike(mark, self.left + choice([0, (self.width - mark.shape[1]) / 2]), self.y)
        self.y += mark.shape[0]

    def letterhead(self) -> None:
        mark = fitted(
            by_share({marks.logo: 7, figures.engraving: 1, lambda: symbol(120): 2})(),
            uniform(110, 380),
            uniform(50, 140),
        )
        self.lookalike(mark, self.left + choice([0, 0.5, 1]) * (self.width - mark.shape[1]), self.y)
        self.y += mark.shape[0]

    def figure(self) -> None:
        kinds = {
            figures.chart: 5,
            figures.diagram: 2,
            figures.photograph: 2,
            figures.sketch: 2,
            figures.formula: 2,
            pen.note: 2,
        }
        mark = _from_stock(by_share(kinds))
        mark = fitted(mark, min(self.width, mark.shape[1] * uniform(0.5, 1.3)), 480)
        self.lookalike(mark, self.left + uniform(0, self.width - mark.shape[1]), self.y)
        self.y += mark.shape[0]

    def table(self) -> None:
        columns, rows, pitch = randint(2, 5), randint(2, 6), self.size * uniform(1.6, 3.6)
        step, is_filled_by_hand = self.width / columns, chance(0.3)
        for row in range(rows):
            top = self.y + row * pitch
            self.rule(self.left, top, self.left + self.width, top)
            for column in range(columns):
                x = self.left + column * step
                if column == columns - 1 and row > 0 and pitch > 42:
                    self.page.places.append((x, top, x + step, top + pitch))
                elif is_filled_by_hand and row > 0:
                    self.lookalike(fitted(marks.filled_in(), step * 0.8, min(pitch * 0.7, 30)), x + 8, top + 4)
                else:
                    self.write(choice([figure(), prose(1)]), x + 6, top + 5)
        bottom = self.y + rows * pitch
        self.rule(self.left, bottom, self.left + self.width, bottom)
        for column in range((columns + 1) * chance(0.7)):
            self.rule(self.left + column * step, self.y, self.left + column * step, bottom)
        self.y = bottom

    def blank(self, caption: str, x: float, y: float, length: float, is_below: bool) -> float:
        """Returns where its line starts."""
        if is_below:
            self.write(caption, x, y + 5)
        start = x if is_below else self.write(caption, x, y - self.size) + 6
        if chance(0.15):
            self.write("." * int((x + length - start) / self.size * 3), start, y)
        else:
            self.rule(start, y, x + length, y)
        return start

    def form(self) -> None:
        for _ in range(randint(2, 5)):
            self.y += self.size * 2.4
            start = self.blank(choice(LABELS), self.left, self.y, self.width * uniform(0.4, 1), False)
            if chance(0.35):
                mark = marks.filled_in()
                self.lookalike(mark, start + uniform(5, 60), self.y - mark.shape[0] + uniform(-4, 4))
            else:
                self.page.blanks.append((start, self.y - self.size * 2, start + 380, self.y))

    def signature_lines(self) -> None:
        columns, is_below, room = randint(1, 3), chance(0.5), uniform(30, 100)
        length = min(self.width / columns - 30, uniform(220, 520))
        y, labels = self.y + room + self.size, choices(LABELS, k=randint(0, 3))
        for column in range(columns):
            x = self.left + column * self.width / columns
            if chance(0.4):
                self.write(name().upper(), x, self.y)
            is_filled_in = columns > 1 and chance(0.25)
            start = self.blank(choice(LABELS if is_filled_in else [*CAPTIONS, name()]), x, y, length, is_below)
            if is_filled_in:
                self.page.blanks.append((start, y - min(room, 40), max(x + length, start + 120), y))
                continue
            self.page.places.append((start, y - room, max(x + length, start + 120), y))
            for row, label in enumerate(labels, 1):
                line = y + self.size * (2 * row + is_below)
                start = self.blank(label, x, line, length, False)
                if chance(0.4):
                    mark = fitted(choice([marks.filled_in, marks.typed_name])(), length * 0.7, self.size * 1.4)
                    self.lookalike(mark, start + 10, line - mark.shape[0])
                else:
                    self.page.blanks.append((start, line - self.size * 1.7, max(x + length, start + 120), line))
        self.y = y + self.size * (2 * len(labels) + 2)

    def closing(self) -> None:
        x, room = self.left + choice([0, 0, self.width * 0.55]), uniform(45, 115)
        self.write(choice(CLOSINGS), x, self.y)
        self.y += self.size + room
        self.page.places.append((x - 10, self.y - room, x + 480, self.y))
        self.write(name(), x, self.y)
        self.y += self.size * 2

    def approval(self) -> None:
        """An office in a few lines, then a short line with the name after it, and perhaps a date to fill in."""
        x = self.left + choice([0, self.width * 0.55])
        for _ in range(randint(1, 4)):
            self.write(prose(randint(1, 4)), x, self.y)
            self.y += self.size * 1.3
        room, length = self.size * uniform(1, 3), uniform(120, 240)
        self.y += room
        if chance(0.7):
            self.rule(x, self.y, x + length, self.y)
        self.write(name(), x + length + 6, self.y - self.size)
        self.page.places.append((x, self.y - room, x + length, self.y))
        if chance(0.6):
            self.y += self.size * uniform(1.5, 2.5)
            self.rule(x, self.y, x + length * 0.8, self.y)
            self.write(figure(), x + length * 0.8 + 6, self.y - self.size)
            self.page.blanks.append((x, self.y - self.size * 1.5, x + length * 0.8, self.y))

    def compose(self) -> Page:
        blocks = {
            self.paragraph: 8,
            self.heading: 2,
            self.letterhead: 1,
            self.figure: choice([0, 6]),
            self.table: 1.5,
            self.form: 1,
            self.signature_lines: 2.5,
            self.closing: 1,
            self.approval: 0.8,
        }
        if chance(0.5):
            self.letterhead()
        end = self.height * uniform(0.6, 0.95)
        while self.y < end:
            self.y += uniform(8, 40)
            by_share(blocks)()
        for _ in range(randint(0, 3)):
            kinds = {
                marks.stamp: 3,
                pen.pen_mark: 2,
                marks.bar_code: 1,
                marks.filled_in: 1,
                marks.remark: 2,
                marks.dirt: 1,
            }
            mark = by_share(kinds)()
            scale = uniform(0.6, 1.2)
            mark = faded(resized(mark, mark.shape[1] * scale, mark.shape[0] * scale), uniform(0.6, 1))
            self.lookalike(mark, uniform(0, self.width), uniform(0, self.height - 100))
        self.page.places = [place for place in self.page.places if place[3] < self.height - 30]
        self.page.blanks = [blank for blank in self.page.blanks if blank[3] < self.height - 30]
        self.page.lookalikes = [box for box in self.page.lookalikes if box[1] < self.height - 30]
        return self.page


def generated_page() -> Page:
    return _Composer().compose()
