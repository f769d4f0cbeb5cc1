#!/usr/bin/python3
"""Writes valleys.png: noise, tilted toward a coast, then worn into valleys by the stream-power law."""
import heapq
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Heights = NDArray[np.float64]
SIZE = 256
RANDOM = np.random.default_rng(11)


def noise(size: int, *sigmas: float) -> Heights:
    """Octaves whose height is in step with their width."""
    total: Heights = np.zeros((size, size))
    for sigma in sigmas:
        octave = ndimage.gaussian_filter(RANDOM.standard_normal((size, size)), sigma)
        total += octave / octave.std() * sigma / sigmas[0]
    return total


def erode(ground: Heights, sea: NDArray[np.bool_], rate: float) -> Heights:
    """One implicit step, along routes found by flooding up from the sea."""
    heights: list[float] = ground.ravel().tolist()
    receiver = [i if at_sea else -1 for i, at_sea in enumerate(sea.ravel())]
    front = [(heights[i], i) for i, to in enumerate(receiver) if to >= 0]
    heapq.heapify(front)
    order: list[int] = []
    while front:
        _, cell = heapq.heappop(front)
        order.append(cell)
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)):
            x, y = cell % SIZE + dx, cell // SIZE + dy
            if 0 <= x < SIZE and 0 <= y < SIZE and receiver[y * SIZE + x] < 0 and (not dx * dy or RANDOM.random() < 0.5):
                receiver[y * SIZE + x] = cell
                heapq.heappush(front, (heights[y * SIZE + x], y * SIZE + x))
    area = [1.0] * len(heights)
    for cell in reversed(order):
        area[receiver[cell]] += area[cell]
    for cell in order:
        pull = rate * area[cell] ** 0.5
        heights[cell] = min(heights[cell], (heights[cell] + pull * heights[receiver[cell]]) / (1 + pull))
    return np.reshape(heights, ground.shape)


def main() -> None:
    y, x = np.indices((SIZE, SIZE)) / (SIZE - 1)
    inland = 1.45 - x * 0.75 - y + 0.1 * noise(SIZE, 20, 8, 3)
    sea = inland < 0
    ground = np.maximum(inland, 0) ** 0.7 * (1 + 0.15 * noise(SIZE, 14, 6, 2)) * 0.3
    for _ in range(40):
        ground = erode(ground + 0.012 * np.maximum(inland, 0) ** 0.7, sea, 0.05)
        ground = np.where(sea, 0, 0.7 * ground + 0.3 * ndimage.gaussian_filter(ground, 1))
    ground -= 0.1 * ground.max() * np.exp(-((x - 0.42) ** 2 + (y - 0.47) ** 2) / 0.006)  # a lake's basin
    fine = ndimage.zoom(np.where(sea, -0.003, np.maximum(ground, 0.001)), 3, order=3, mode="nearest")
    codes = np.clip(fine / fine.max(), 0, 1) * 4095
    Image.fromarray(codes.round().astype(np.uint16) * 16).save(Path(__file__).with_name("valleys.png"), optimize=True)


main()
