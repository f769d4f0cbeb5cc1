#!/usr/bin/python3
"""Writes rapids.png: a bend, a chute and a pool, strewn with boulders. 96 x 54 m, heights 0 to 10 m."""
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

random = np.random.default_rng(5)
y, x = np.indices((216, 384)) / 4
middle = 27 + 7 * np.sin(x / 15 + 0.4)
half_width = 11 - 4.5 * np.exp(-(((x - 50) / 9) ** 2)) + 5 * np.exp(-(((x - 68) / 10) ** 2))
across = (y - middle) / half_width
ground = 3 - 0.004 * x - 0.9 / (1 + np.exp((50 - x) / 2)) - 0.7 * np.exp(-(((x - 63) / 7) ** 2) - across**2)
ground += 2.2 * np.tanh(0.55 * np.abs(across) ** 3) + 0.07 * np.abs(y - middle)
for sigma, height in ((14, 0.16), (4, 0.04)):
    bumps = ndimage.gaussian_filter(random.standard_normal(x.shape), sigma)
    ground += height * bumps / bumps.std() * np.minimum(1.5, 0.4 + across**2)
for along, aside, radius in ((14, 2, 2.2), (24, -4, 1.6), (33, 3, 2.4), (44, -2, 1.3), (59, 4, 1.7), (78, -3, 2.5), (86, 4, 1.5)):
    off = np.hypot(x - along, (y - 27 - 7 * np.sin(along / 15 + 0.4) - aside) / 1.15) / radius
    ground += 2.6 * np.exp(-(off**4))
codes = (ground / 10 * 4095).round().astype(np.uint16) * 16
Image.fromarray(codes).save(Path(__file__).with_name("rapids.png"), optimize=True)
