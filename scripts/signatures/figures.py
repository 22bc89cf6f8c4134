"""Charts, formulas, drawings and photographs."""

from functools import cache
from pathlib import Path
from random import choice, randint, sample, uniform

import cv2
import numpy as np
import skimage
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ink import Image, blotches, chance, imprint, paper, resized, spread, trimmed
from lettering import FONTS, lettered, name, symbol

# Those of scikit-image's samples that are in the public domain or under CC0.
PHOTOGRAPHS = "astronaut.png brick.png camera.png chelsea.png coffee.png grass.png gravel.png horse.png rocket.jpg"
TERMS = (
    r"\int_0^\infty f(x)\,dx",
    r"\sum_{i=1}^{n} a_i\xi^i",
    r"\frac{\partial\psi}{\partial t}",
    r"\sqrt{\alpha^2+\beta}",
    r"\mathcal{L}(\theta)",
    r"\oint_\gamma g\,d\ell",
    r"e^{-\lambda y}",
    r"\dfrac{|x-y_k|}{|x+y|^2}",
    r"\dfrac{mv^2}{2g}",
    r"(1+r)^{t}\,C",
    r"\left(\frac{\zeta}{\rho}\right)^k",
)


def _rendered(figure: Figure) -> Image:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return trimmed(cv2.cvtColor(np.asarray(canvas.buffer_rgba()), cv2.COLOR_RGBA2GRAY)).copy()


def chart() -> Image:
    figure = Figure((uniform(2.5, 7), uniform(1.3, 4)), dpi=110)
    axes = figure.add_axes((0.15, 0.2, 0.8, 0.7))
    kind = choice(["lines", "lines", "lines", "waves", "bars", "pie", "dots", "contours"])
    count = choice([6, 12, 30, 120])
    for _ in range(randint(1, 4)):
        if kind == "lines":
            values = np.random.normal(size=count)
            axes.plot(values.cumsum() if chance(0.6) else values, choice(["-", "-", "--", "o-"]), lw=uniform(0.6, 2.2))
        elif kind == "waves":
            x = np.linspace(0, uniform(3, 40), 200)
            axes.plot(x, np.sin(x * uniform(0.5, 2)) * np.exp(-x * uniform(0, 0.2)), lw=uniform(0.6, 2))
        elif kind == "dots":
            axes.scatter(*np.random.normal(size=(2, count)), s=uniform(4, 30))
    if kind == "bars":
        axes.bar(range(8), np.random.random(8), hatch=choice([None, "//"]))
    elif kind == "pie":
        axes.pie(np.random.random(5) + 0.1, labels=[name() for _ in range(5)])
    elif kind == "contours":
        axes.contour(blotches(60, 60, randint(3, 9)), randint(1, 5), linewidths=uniform(0.5, 1.5))
    axes.grid(chance(0.4))
    axes.spines[["top", "right"]].set_visible(chance(0.5))
    axes.tick_params(labelsize=uniform(5, 10), labelrotation=choice([0, 0, 45]))
    return _rendered(figure)


def office_chart() -> Image:
    """A few points on bold lines, over level rules, as a spreadsheet draws them."""
    figure = Figure((uniform(2, 4.5), uniform(1.4, 2.8)), dpi=110)
    axes = figure.add_axes((0.15, 0.2, 0.8, 0.7))
    count, trend, weight = randint(3, 9), np.random.normal(), uniform(1, 3)
    for _ in range(randint(1, 3)):
        values = np.random.normal(trend, 1, count).cumsum()
        line = choice(["k", "k", "C0", "C1"]) + choice(["-", "-", "-", "--"]) + choice(["", "o", "s", "D", "^", "x"])
        axes.plot(values, line, lw=weight, mfc=choice([None, "w"]), label=name()[: randint(1, 8)])
    if chance(0.8):
        axes.grid(axis="y", color=str(uniform(0, 0.8)))
    if chance(0.5):
        axes.legend(fontsize=8)
    axes.spines[["top", "right"]].set_visible(chance(0.5))
    return _rendered(figure)


def straight_lines() -> Image:
    """A chart without its labels. Lines that cross are no signature unless a hand bent them."""
    width, height = randint(200, 500), randint(100, 300)
    image, count, weight = paper(width + 1, height + 1), randint(3, 8), randint(2, 4)
    if chance(0.75):
        image[np.linspace(0, height, randint(2, 8)).astype(int)] = randint(0, 190)
        image[:, choice([[0], [0, -1]])] = 0
    across, trend, has_dots = np.linspace(0.1, 0.9, count) * width, np.random.normal(0, 1.5), chance(0.5)
    for _ in range(randint(1, 3)):
        values = np.random.normal(trend, 1, count).cumsum()
        down = np.interp(values, (values.min(), values.max()), (uniform(0.03, 0.3), uniform(0.7, 1))) * height
        points = np.stack([across, down], 1).astype(np.int32)
        cv2.polylines(image, [points], False, 0, weight, cv2.LINE_AA)
        for point in points.tolist() if has_dots else []:
            cv2.circle(image, point, weight + 2, 0, -1, cv2.LINE_AA)
    return image


def border() -> Image:
    """One symbol several times in a row, as regular as no hand is."""
    return np.tile(symbol(spread(40, 120)), randint(3, 7))


def formula() -> Image:
    figure = Figure((7, 1.2), dpi=110)
    text = choice(["=", "+"]).join(sample(TERMS, randint(2, 4)))
    figure.text(0.02, 0.4, f"${text}$", size=uniform(10, 18), math_fontfamily=choice(["cm", "stix"]))
    return _rendered(figure)


def diagram() -> Image:
    """Shapes, labels and symbols, joined by straight or curved lines."""
    image = paper(uniform(250, 700), uniform(150, 450))
    nodes = (np.random.uniform(0.1, 0.9, (randint(4, 10), 2)) * image.shape[::-1]).astype(int)
    weight, is_curved = randint(1, 3), chance(0.5)
    along = np.linspace(0, 1, 20)[:, None]
    for start, end in zip(nodes, nodes[1:], strict=False):
        bend = np.random.normal(0, 120 * is_curved, 2)
        line = start + (end - start) * along + bend * along * (1 - along)
        cv2.polylines(image, [line.astype(np.int32)], False, 0, weight, cv2.LINE_AA)
    for x, y in nodes.tolist():
        radii = (randint(8, 55), randint(8, 28))
        cv2.ellipse(image, (x, y), radii, 0, 0, 360, choice([255, 255, 200]), -1)
        if chance(0.6):
            cv2.ellipse(image, (x, y), radii, 0, 0, 360, 0, weight, cv2.LINE_AA)
        label = lettered(name(), choice(FONTS["text"]), 13) if chance(0.6) else symbol(uniform(30, 90))
        imprint(image, label, x - label.shape[1] / 2, y - label.shape[0] / 2)
    return image


@cache
def _photographs() -> list[Image]:
    folder = Path(skimage.__file__).parent / "data"
    return [cv2.imread(str(folder / file), cv2.IMREAD_GRAYSCALE) for file in PHOTOGRAPHS.split()]


def photograph() -> Image:
    photo = choice(_photographs())
    height, width = (int(side * uniform(0.3, 1)) for side in photo.shape)
    top, left = randint(0, photo.shape[0] - height), randint(0, photo.shape[1] - width)
    part = photo[top : top + height, left : left + width][:, :: choice([1, -1])]
    return resized(np.ascontiguousarray(part), uniform(200, 700), uniform(150, 450))


def engraving() -> Image:
    """A photograph in hatched black and white, as in an old letterhead."""
    photo = resized(photograph(), uniform(120, 300), uniform(120, 260))
    down, across = np.indices(photo.shape)
    bends = 25 * blotches(photo.shape[1], photo.shape[0], 4)
    hatching = np.sin(uniform(-1, 1) * across + uniform(0.6, 1.2) * down + bends)
    from_centre = np.hypot(down / photo.shape[0] - 0.5, across / photo.shape[1] - 0.5)
    return (photo + 70 * hatching + 1500 * np.maximum(from_centre - 0.35, 0) > 130).astype(np.uint8) * 255


def sketch() -> Image:
    """A photograph's edges, which look like a pen drawing or a map."""
    edges = cv2.Canny(cv2.GaussianBlur(photograph(), (0, 0), uniform(1.2, 3)), 20, uniform(40, 90))
    return 255 - cv2.GaussianBlur(cv2.dilate(edges, np.ones((randint(1, 3),) * 2, np.uint8)), (0, 0), 0.6)


def clip_art() -> Image:
    """A symbol in flat tones, with or without its outline."""
    outline = np.pad(symbol(spread(50, 300)), 4, constant_values=255)
    count, areas = cv2.connectedComponents((outline > 127).astype(np.uint8))
    tones = np.random.randint(70, 256, count).astype(np.uint8)
    tones[areas[0, 0]] = 255
    tones[0] = choice([0, 255, tones[0]])
    stretched = resized(tones[areas], areas.shape[1] * spread(0.8, 2.2), len(areas))
    return cv2.GaussianBlur(stretched, (0, 0), 0.7)


def large_type() -> Image:
    """A few letters, as blurred as those of a tiny image that is enlarged."""
    word = lettered(name()[: randint(2, 7)].upper(), choice(FONTS["text"]), spread(12, 60))
    return resized(word, word.shape[1] * 6, word.shape[0] * 6)
