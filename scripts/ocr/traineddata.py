"""Reads the network of a Tesseract language file into PyTorch, and writes it back with new weights."""

import gzip
import struct
from pathlib import Path

import numpy as np
import torch
from torch import nn

NETWORK, CHARACTERS, RECODER = 17, 21, 22
CONTAINERS = ("Series", "XYTranspose", "RTLReversed")
# How many sizes and how many matrices follow the head of each kind of layer.
CONTENTS = {"Input": (5, 0), "Convolve": (2, 0), "Maxpool": (2, 0), "LSTM": (1, 4), "SummLSTM": (1, 4)}
# PyTorch wants the input and forget gates, the cell and the output gate. These are their places in Tesseract's order.
GATE_ORDER = (1, 2, 0, 3)
HEIGHT = 36
STEP_WIDTH = 3


class Reader:
    def __init__(self, data: bytes):
        self.data, self.at = data, 0

    def take(self, length: int) -> bytes:
        self.at += length
        return self.data[self.at - length : self.at]

    def int(self) -> int:
        return struct.unpack("<i", self.take(4))[0]

    def text(self) -> str:
        return self.take(self.int()).decode()


class TrainedData:
    """A file of the shape that English has, with weights in whole numbers."""

    def __init__(self, path: Path):
        data = path.read_bytes()
        offsets = struct.unpack_from(f"<{struct.unpack_from('<i', data)[0]}q", data, 4)
        ends = sorted(offset for offset in offsets if offset >= 0) + [len(data)]
        self.part_count = len(offsets)
        self.parts = {
            part: bytearray(data[offsets[part] : ends[ends.index(offsets[part]) + 1]])
            for part in (NETWORK, CHARACTERS, RECODER)
        }
        self.matrices: list[tuple[np.ndarray, np.ndarray]] = []
        reader = Reader(self.parts[NETWORK])
        self._read_layer(reader)
        reader.text()
        reader.take(12)
        self.blank = reader.int()
        self.codes = self._read_codes()

    def _read_layer(self, reader: Reader) -> None:
        reader.take(1)
        kind = reader.text()
        reader.take(2)
        flags = reader.int()
        reader.take(12)
        reader.text()
        if kind in CONTAINERS:
            for _ in range(reader.int()):
                self._read_layer(reader)
            reader.take(4 * reader.int() if flags & 64 else 0)
            return
        sizes, matrices = CONTENTS.get(kind, (0, 1))
        reader.take(4 * sizes)
        for _ in range(matrices):
            _, rows, columns, _ = reader.take(1), reader.int(), reader.int(), reader.take(1)
            # These are views into the part, so that writing to them changes it.
            weights = np.frombuffer(reader.data, np.int8, rows * columns, reader.at).reshape(rows, columns)
            reader.take(rows * columns)
            count = reader.int()
            self.matrices.append((weights, np.frombuffer(reader.data, "<f8", rows, reader.at)))
            reader.take(8 * count)

    def _read_codes(self) -> dict[str, int]:
        lines = self.parts[CHARACTERS].decode().split("\n")[1:]
        reader, codes = Reader(self.parts[RECODER]), {}
        for index in range(reader.int()):
            reader.take(1)
            own = [reader.int() for _ in range(reader.int())]
            codes[lines[index].split(" ")[0] if index else " "] = own[0]
        return codes

    def weights(self) -> list[torch.Tensor]:
        return [torch.tensor(whole * scales[:, None], dtype=torch.float32) for whole, scales in self.matrices]

    def write(self, weights: list[torch.Tensor], path: Path) -> None:
        """The file has no word list: that of the page's language is used with it."""
        for (whole, scales), matrix in zip(self.matrices, weights, strict=True):
            exact = matrix.detach().numpy()
            scales[:] = np.maximum(np.abs(exact).max(axis=1), 1e-9) / 127
            whole[:] = np.round(exact / scales[:, None])
        offsets, at = [-1] * self.part_count, 4 + 8 * self.part_count
        for part, data in self.parts.items():
            offsets[part], at = at, at + len(data)
        head = struct.pack(f"<i{self.part_count}q", self.part_count, *offsets)
        path.write_bytes(gzip.compress(head + b"".join(self.parts.values()), mtime=0))


class Network(nn.Module):
    """A convolution, an LSTM down each column, three along the line (the second backwards), and a softmax."""

    def __init__(self, weights: list[torch.Tensor]):
        super().__init__()
        self.convolution, self.output = nn.Parameter(weights[0]), nn.Parameter(weights[-1])
        self.lstms = nn.ModuleList()
        for first in range(1, len(weights) - 1, 4):
            stacked = torch.cat([weights[first + gate] for gate in GATE_ORDER])
            size = len(stacked) // 4
            lstm = nn.LSTM(stacked.shape[1] - 1 - size, size)
            lstm.weight_ih_l0.data = stacked[:, : -1 - size].contiguous()
            lstm.weight_hh_l0.data = stacked[:, -1 - size : -1].contiguous()
            lstm.bias_ih_l0.data = stacked[:, -1].contiguous()
            lstm.bias_hh_l0.requires_grad_(False).zero_()
            self.lstms.append(lstm)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        """From [line, 1, height, width] to logarithms of probabilities as [step, line, code]."""
        kernel = (
            self.convolution[:, :-1].reshape(-1, 1, 3, 3).transpose(2, 3).contiguous(memory_format=torch.channels_last)
        )
        convolved = nn.functional.conv2d(pixels, kernel, self.convolution[:, -1], padding=1)
        features = nn.functional.max_pool2d(convolved.contiguous(memory_format=torch.channels_last), STEP_WIDTH).tanh()
        lines, channels, rows, steps = features.shape
        down, forward, backward, last = self.lstms
        sequence = down(features.permute(2, 3, 0, 1).reshape(rows, -1, channels))[0][-1].reshape(steps, lines, -1)
        sequence = last(backward(forward(sequence)[0].flip(0))[0].flip(0))[0]
        return nn.functional.linear(sequence, self.output[:, :-1], self.output[:, -1]).log_softmax(2)

    def weights(self) -> list[torch.Tensor]:
        matrices = [self.convolution]
        for lstm in self.lstms:
            gates = torch.cat([lstm.weight_ih_l0, lstm.weight_hh_l0, lstm.bias_ih_l0[:, None]], 1).chunk(4)
            matrices += [gates[GATE_ORDER.index(place)] for place in range(4)]
        return [*matrices, self.output]
