"""Pages with a picture, a chart or a logo, and print close by as beside a signature."""

from functools import lru_cache
from random import choice, randrange, uniform
from threading import Lock

import numpy as np

import figures
import marks
from ink import Image, Page, by_share, chance, faded, fitted, imprint, paper, spread
from lettering import FONTS, lettered, prose, symbol

# Drawing one takes longer than learning from it.
CHARTS, FORMULAS = 500, 100

_matplotlib = Lock()


@lru_cache(CHARTS)
def _chart(_number: int) -> Image:
    with _matplotlib:
        return choice([figures.chart, figures.office_chart])()


@lru_cache(FORMULAS)
def _formula(_number: int) -> Image:
    """With paper above and below, or it would be enlarged far beyond the size of print."""
    with _matplotlib:
        return np.pad(figures.formula(), ((50, 50), (0, 0)), constant_values=255)


def illustrated_page() -> Page:
    kinds = {
        lambda: _chart(randrange(CHARTS)): 5,
        figures.straight_lines: 4,
        figures.border: 1,
        lambda: _formula(randrange(FORMULAS)): 1,
        figures.clip_art: 5,
        lambda: symbol(200): 3,
        figures.sketch: 2,
        figures.engraving: 1,
        figures.diagram: 1,
        figures.large_type: 1,
        marks.logo: 2,
        marks.stamp: 2,
    }
    mark, size = by_share(kinds)(), spread(60, 450)
    mark = fitted(mark, size * max(1, mark.shape[1] / len(mark)) ** 0.7, size)
    page = Page(paper(1200, 900))
    if chance(0.2):
        page.image[200:700] = uniform(150, 245)
    x0, _, x1, y1 = box = imprint(page.image, faded(mark, uniform(0.5, 1.2)), 300, 250)
    page.lookalikes.append(box)
    font, type_size = choice(FONTS["text"]), spread(13, 36)
    left, top = choice([(x0 + uniform(-60, 40), y1 + uniform(0, 20)), (x1 + uniform(5, 30), 250)])
    for row in range(choice([0, 1, 2, 4])):
        imprint(page.image, lettered(prose(choice([1, 2, 6])), font, type_size), left, top + row * type_size * 1.3)
    return page
