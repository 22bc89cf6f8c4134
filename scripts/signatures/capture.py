"""What a scanner, a copier or a phone does to a page."""

from random import choice, randint, uniform

import cv2
import numpy as np

from ink import FINE, Box, Image, Page, blotches, chance, faded, resized, shrunk, spread

# Enough to ask for review, and too little to count as a signature.
INITIALS_SURE = 0.35


def _view(centre: tuple[float, float], width: int, height: int) -> np.ndarray:
    """From the page to a window around `centre`."""
    degrees = np.random.normal(0, choice([0.5, 1.5, 4])) + (choice([90, 180, 270]) if chance(0.02) else 0)
    scale = spread(0.8, 1.25) if chance(0.7) else spread(0.55, 1.9)
    matrix = cv2.getRotationMatrix2D(centre, degrees, scale)
    matrix[:, 2] -= centre
    matrix = np.array([[spread(0.87, 1.15), np.random.normal(0, 0.03)], [0, 1]]) @ matrix
    matrix[:, 2] += (width * uniform(0.3, 0.7), height * uniform(0.25, 0.75))
    return matrix


def _moved(box: Box, matrix: np.ndarray) -> np.ndarray:
    centre = matrix @ ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2, 1)
    # Ink seldom reaches a box's corners, so the box turns like the ellipse inside it.
    half = np.linalg.norm(matrix[:, :2] * ((box[2] - box[0]) / 2, (box[3] - box[1]) / 2), axis=1)
    return np.concatenate([centre - half, centre + half])


def _copied(image: Image) -> Image:
    """Black and white, with strokes that swell or break up, and specks."""
    noise = np.empty(image.shape, np.int16)
    cv2.randn(noise, 0, uniform(3, 24))
    blurred = cv2.GaussianBlur(image, (0, 0), uniform(0.3, 0.8))
    return (blurred + noise > uniform(165, 210)).astype(np.uint8) * 255


def _photographed(image: Image) -> Image:
    height, width = image.shape
    light = uniform(0.6, 1) * (1 - uniform(0, 0.45) * blotches(width, height, randint(2, 4)))
    if chance(0.25):
        shadow = (blotches(width, height, 3) > 0.6).astype(np.float32)
        light *= 1 - uniform(0.1, 0.4) * cv2.blur(shadow, (randint(3, 25),) * 2)
    black = uniform(0, 90)
    lit = (black + cv2.GaussianBlur(image, (0, 0), uniform(0.2, 0.8)) * np.float32(1 - black / 255)) * light
    noise = np.empty(image.shape, np.float32)
    cv2.randn(noise, 0, uniform(0, 4))
    _, jpeg = cv2.imencode(".jpg", cv2.convertScaleAbs(lit + noise), [cv2.IMWRITE_JPEG_QUALITY, randint(50, 95)])
    return cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)


def _soiled(image: Image) -> Image:
    """With the back of the sheet shining through, or with a copier's specks all over."""
    height, width = image.shape
    if chance(0.5):
        dirt = faded(cv2.GaussianBlur(np.roll(image[:, ::-1], height // 3, 0), (0, 0), 1.5), uniform(0.05, 0.2))
    else:
        specks = np.random.random((height // 2, width // 2)) > uniform(0.01, 0.2) * blotches(width // 2, height // 2, 3)
        dirt = resized(specks.astype(np.uint8) * 255, width, height)
    return cv2.multiply(image, dirt, scale=1 / 255)


def captured(page: Page, centre: tuple[float, float], width: int, height: int) -> tuple[Image, np.ndarray]:
    """A window of the page as the network would see it, with a row for each signature: its box, and how sure it is."""
    size = (width * FINE, height * FINE)
    matrix = _view(centre, *size)
    is_photo = chance(0.25)
    desk = randint(20, 255) if is_photo else 255
    image = cv2.warpAffine(page.image, matrix, size, borderValue=desk)
    if chance(0.06):
        image = _soiled(image)
    if not is_photo and not page.has_faint_ink and chance(0.3):
        image = _copied(image)
    if chance(0.15):
        coarseness = uniform(1.1, 1.8)
        image = resized(image, width / coarseness, height / coarseness)
    image = shrunk(image, width, height, is_soft=not chance(0.7))
    if not page.has_faint_ink and chance(0.1):
        image = faded(image, uniform(0.3, 0.8))
    if chance(0.5):
        image = cv2.LUT(image, (255 * (np.arange(256) / 255) ** spread(0.7, 1.8)).astype(np.uint8))
    kinds = [(page.signatures, 1), (page.initials, INITIALS_SURE)]
    truth = [[*_moved(box, matrix) / FINE, sure] for boxes, sure in kinds for box in boxes]
    return _photographed(image) if is_photo else image, np.array(truth, np.float32).reshape(-1, 5)
