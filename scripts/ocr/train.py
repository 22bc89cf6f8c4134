"""Teaches Tesseract's small English network worn print, on generated lines alone. docs/ocr.md has the method."""

import argparse
import math
import random
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch

from printing import Printer
from traineddata import HEIGHT, STEP_WIDTH, Network, TrainedData
from wording import Wording

# The width of all lines of a batch together, in pixels.
BATCH_WIDTH = 4500
LINES_SORTED_AT_ONCE = 400
WARM_UP_STEPS = 50
REPORT_EVERY = 250

Batch = list[tuple[np.ndarray, str]]


def batches(fonts: Path, seed: int) -> Iterator[Batch]:
    """Lines of like width go together, so that little of a batch is padding."""
    rng = random.Random(seed)
    wording, printer = Wording(rng), Printer(fonts, rng)
    while True:
        texts = [wording.line(rng.choice([1, 1, 4, 8, 12, 16, 22, 28])) for _ in range(LINES_SORTED_AT_ONCE)]
        lines = sorted(((printer.line(text), text) for text in texts), key=lambda line: -line[0].shape[1])
        ready = []
        while lines:
            count = min(32, max(2, BATCH_WIDTH // lines[0][0].shape[1]))
            ready.append(lines[:count])
            lines = lines[count:]
        rng.shuffle(ready)
        yield from ready


def loss_of(network: Network, data: TrainedData, batch: Batch) -> torch.Tensor:
    """For each character of a usual batch."""
    width = batch[0][0].shape[1]
    pixels = np.ones((len(batch), 1, HEIGHT, width), np.float32)
    for at, (strip, _) in enumerate(batch):
        pixels[at, 0, :, : strip.shape[1]] = strip
    codes = torch.tensor([data.codes[character] for _, text in batch for character in text])
    steps, lengths = [strip.shape[1] // STEP_WIDTH for strip, _ in batch], [len(text) for _, text in batch]
    output = network(torch.from_numpy(pixels))
    total = torch.nn.functional.ctc_loss(output, codes, steps, lengths, data.blank, "sum", zero_infinity=True)
    return total / (BATCH_WIDTH / 15)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fonts", type=Path, required=True)
    parser.add_argument("--start", type=Path, default=Path("/usr/share/tesseract-ocr/5/tessdata/eng.traineddata"))
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "models/worn-print.traineddata.gz")
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)

    data = TrainedData(options.start)
    network = Network(data.weights())
    optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.98), fused=True)
    losses = []
    for step, batch in zip(range(1, options.steps + 1), batches(options.fonts, seed=1), strict=False):
        decay = (1 + math.cos(math.pi * step / options.steps)) / 2
        optimiser.param_groups[0]["lr"] = options.rate * min(1, step / WARM_UP_STEPS) * decay
        loss = loss_of(network, data, batch)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        losses.append(loss.item())
        if step % REPORT_EVERY == 0 or step == options.steps:
            # Each line is seen once, so this is also the loss on lines that it has not seen.
            print(
                f"step {step}: loss {np.mean(losses[-REPORT_EVERY:]):.3f}, {time.process_time():.0f} CPU s", flush=True
            )
            data.write(network.weights(), options.out)


if __name__ == "__main__":
    main()
