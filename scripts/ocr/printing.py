"""Prints a line as tills, needle printers and office printers do, wears it, scans it and cuts it out as OCR does."""

import gzip
import io
import random
import string
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from traineddata import HEIGHT

BITMAP_FOLDER = Path("/usr/share/fonts/X11/misc")
# By file name, with their heights in pixels.
BITMAP_FONTS = {
    **{name: int(name.split("x")[1].rstrip("B")) for name in "5x8 6x9 6x10 6x12 6x13 6x13B 7x13 7x14 7x14B".split()},
    **{name: int(name.split("x")[1].rstrip("B")) for name in "8x13 8x13B 8x16 9x15 9x15B 9x18 10x20 12x24".split()},
    **{f"clR{width}x{height}": height for width, height in [(6, 8), (6, 10), (6, 12), (7, 10), (7, 14), (8, 16)]},
    **{f"ter-u{size}_unicode": int(size[:2]) for size in ["14n", "16b", "20n", "24b", "24n"]},
}
# The height in pixels of a capital while the line is worn.
CAPITAL = 26
# These repeat the strips of ocr/lines/strips.ts, in heights of the line.
MARGIN, END_MARGIN, LEAST_DROP = 0.17, 0.1, 0.15


class Face:
    """A font at one size. Its glyphs are drawn once."""

    def __init__(self, data: bytes, size: int):
        self.font = ImageFont.truetype(io.BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC)
        self.size = size
        self.glyphs: dict[str, tuple[np.ndarray, float]] = {}
        self.capital = int((self.glyph("H")[0].max(axis=1) > 0.4).sum())
        self.is_mono = self.glyph("i")[1] == self.glyph("M")[1]

    def glyph(self, character: str) -> tuple[np.ndarray, float]:
        if character not in self.glyphs:
            image = Image.new("L", (2 * self.size, 2 * self.size))
            ImageDraw.Draw(image).text((self.size // 4, 3 * self.size // 2), character, 255, self.font, anchor="ls")
            self.glyphs[character] = (np.asarray(image, np.float32) / 255, self.font.getlength(character))
        return self.glyphs[character]

    def has(self, text: str) -> bool:
        missing = self.glyph("\ue123")[0]
        return all(c in string.printable or not np.array_equal(self.glyph(c)[0], missing) for c in text)


@cache
def face_of(path: Path, size: int) -> Face:
    return Face(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes(), size)


class Printer:
    def __init__(self, fonts: Path, rng: random.Random):
        self.rng, self.noise = rng, np.random.default_rng(rng.getrandbits(32))
        outlines = sorted(fonts.glob("node_modules/@fontsource/*/files/*-latin-[47]00-normal.woff"))
        self.outlines = [path for path in outlines if "-latin-ext" not in path.name]
        self.monos = [path for path in self.outlines if face_of(path, 36).is_mono]
        self.others = [path for path in self.outlines if path not in self.monos]

    def line(self, text: str) -> np.ndarray:
        """The strip, from -1 for black to 1 for white."""
        rng, kind = self.rng, self.rng.random()
        if kind < 0.3:
            name = rng.choice(list(BITMAP_FONTS))
            face, is_dotted = face_of(BITMAP_FOLDER / f"{name}.pcf.gz", BITMAP_FONTS[name]), True
        else:
            is_dotted = rng.random() < (0.7 if kind < 0.6 else 0.35)
            size = rng.choice([16, 20, 24, 28] if is_dotted else [36])
            face = face_of(rng.choice(self.monos if kind < 0.6 else self.others), size)
        if not face.has(text):
            return self.line(text)
        ink = self.set_type(text, face, is_dotted)
        scale = CAPITAL / face.capital
        pitch = face.glyph("0")[1] / face.capital
        stretch = rng.triangular(0.38, 1, 0.55) / pitch if face.is_mono else rng.uniform(0.72, 1.15)
        stretch *= 1.8 if rng.random() < 0.05 else 1
        size = (max(4, round(ink.shape[1] * scale * stretch)), round(ink.shape[0] * scale))
        ink = cv2.resize(ink, size, interpolation=rng.choice([cv2.INTER_AREA, cv2.INTER_LINEAR]))
        if is_dotted and scale > 2 and rng.random() < 0.35:
            ink *= (1 - rng.uniform(0.2, 0.5) * (1 + np.cos(2 * np.pi * (np.arange(size[1]) + 0.5) / scale)))[:, None]
        ink = self.tilted(ink)
        rows, columns = (np.flatnonzero(ink.max(axis=axis) > 0.3 * ink.max()) for axis in (1, 0))
        baseline = 3 * face.size // 2 * scale
        return self.cut_out(self.scanned(self.worn(ink)), rows, columns, baseline)

    def set_type(self, text: str, face: Face, is_dotted: bool) -> np.ndarray:
        rng = self.rng
        tracking = rng.choice([0, 0, 0, 1, 2]) if is_dotted else rng.uniform(-1, 1.5)
        ink = np.zeros((2 * face.size, (4 * len(text) + 3) * face.size), np.float32)
        x, struck_zero = 0.0, face.is_mono and rng.random() < 0.2
        for character in text:
            glyph, advance = face.glyph(character)
            if character == "0" and struck_zero:
                ys, xs = np.nonzero(glyph > 0.5)
                glyph = cv2.line(
                    glyph.copy(), (xs.min(), ys.max() - 1), (xs.max(), ys.min() + 1), 1, 1 + face.size // 30
                )
            # Points are the first to fade.
            strength = rng.uniform(0.35, 1) if character in ".,:-" and rng.random() < 0.3 else 1
            place = ink[:, round(x) : round(x) + glyph.shape[1]]
            np.maximum(place, strength * (glyph > 0.42 if is_dotted else glyph), out=place)
            x += (advance + tracking) * (rng.uniform(1, 3) if character == " " and rng.random() < 0.25 else 1)
        ink = ink[:, : round(x) + face.size]
        if is_dotted and face.capital > 9 and rng.random() < 0.2:
            ink = np.maximum(ink, np.roll(ink, 1, axis=1))
        if is_dotted and face.capital > 11 and rng.random() < 0.3:
            ink = ink * (self.noise.random(ink.shape, np.float32) > rng.uniform(0, 0.2))
        return ink

    def tilted(self, ink: np.ndarray) -> np.ndarray:
        rng, (height, width) = self.rng, ink.shape
        slant = -0.2 if rng.random() < 0.05 else rng.gauss(0, 0.02)
        slope = rng.gauss(0, 1.5) / max(width, 150)
        matrix = np.float32([[1, slant, -slant * 0.7 * height], [slope, 1, -slope * width / 2]])
        return cv2.warpAffine(ink, matrix, (width, height))

    def field(self, shape: tuple[int, int], grain_y: float, grain_x: float) -> np.ndarray:
        """Smooth noise with a deviation of about 1."""
        coarse = (int(shape[0] / grain_y) + 2, int(shape[1] / grain_x) + 2)
        return cv2.resize(self.noise.standard_normal(coarse, np.float32), shape[::-1], interpolation=cv2.INTER_CUBIC)

    def worn(self, ink: np.ndarray) -> np.ndarray:
        rng, (height, width) = self.rng, ink.shape
        if rng.random() < 0.5:
            ink = ink * np.clip(0.85 + rng.uniform(0.05, 0.25) * self.field(ink.shape, 25, rng.uniform(6, 60)), 0.2, 1)
        if rng.random() < 0.45:
            grain = rng.uniform(2, 5)
            ink = ink * np.clip(0.9 + rng.uniform(0.1, 0.4) * self.field(ink.shape, grain, grain), 0, 1)
        if rng.random() < 0.2:
            # A dead element of the print head leaves a white streak.
            for x in self.noise.integers(0, width, 1 + width // rng.randint(40, 200)):
                ink[:, x : x + rng.randint(1, 3)] *= rng.uniform(0, 0.5)
        if rng.random() < 0.2:
            for _ in range(rng.randint(1, 2 + width // 100)):
                cv2.circle(
                    ink, (rng.randrange(width), rng.randrange(height)), rng.randint(0, 1), rng.uniform(0.3, 1), -1
                )
        if rng.random() < 0.05:
            ends = [(rng.randrange(width), rng.randrange(height)) for _ in range(2)]
            cv2.line(ink, *ends, rng.uniform(0.3, 0.9), rng.randint(1, 2))
        return ink

    def scanned(self, ink: np.ndarray) -> np.ndarray:
        rng, (height, width) = self.rng, ink.shape
        ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.4, 1.4))
        resolution = min(1, rng.uniform(0.33, 1.3))
        small = cv2.resize(
            ink, (max(2, round(width * resolution)), round(height * resolution)), interpolation=cv2.INTER_AREA
        )
        small = small / max(small.max(), 1e-3) + rng.uniform(0, 0.06) * self.field(small.shape, 1.5, 1.5)
        if resolution > 0.55 and rng.random() < 0.15:
            small = (small > rng.uniform(0.22, 0.45)).astype(np.float32)
        else:
            small = np.clip((small - rng.uniform(0.02, 0.2)) * rng.uniform(1, 2), 0, 1)
        return cv2.resize(small, (width, height), interpolation=cv2.INTER_LINEAR)

    def cut_out(self, ink: np.ndarray, rows: np.ndarray, columns: np.ndarray, baseline: float) -> np.ndarray:
        rng = self.rng
        rise = max(baseline - rows[0], 0.6 * CAPITAL)
        ink_height = rise + max(rows[-1] + 1 - baseline, LEAST_DROP * rise)
        above, below = (ink_height * (MARGIN + rng.uniform(-0.05, 0.05) + rng.expovariate(25)) for _ in range(2))
        before, after = (ink_height * (END_MARGIN + rng.expovariate(8)) for _ in range(2))
        scale = HEIGHT / (ink_height + above + below)
        matrix = np.float32([[scale, 0, scale * (before - columns[0])], [0, scale, scale * (above + rise - baseline)]])
        strip = cv2.warpAffine(
            ink, matrix, (max(6, round(scale * (columns[-1] - columns[0] + before + after))), HEIGHT)
        )
        darkest = strip.max(axis=0)
        inked = darkest[darkest > 0.2]
        return 1 - 2 * np.minimum(1, strip / (np.quantile(inked, 0.6) if len(inked) else 1))
