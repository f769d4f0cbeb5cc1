#!/usr/bin/python3
"""Writes volcano.png: a gullied cone with a notched crater. 320 m square, heights 0 to 80 m."""
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

random = np.random.default_rng(3)
y, x = np.indices((320, 320)) - 90.0
radius = np.hypot(x, y)
angle = np.arctan2(y, x)
ground = 8 + 62 * np.exp(-np.maximum(radius, 22) / 95) - 7 * np.clip(1 - (radius / 22) ** 2, 0, 1)
for notch in (0.45, 1.15):
    ground -= 3.4 * np.exp(-(((angle - notch) * radius / 5) ** 2) - ((radius - 22) / 14) ** 2)
wander = ndimage.gaussian_filter(random.standard_normal(x.shape), 14)
across = 18 * (angle - 0.45) + 1.1 * wander / wander.std() * np.clip((radius - 22) / 60, 0, 1)
ground -= 1.1 * np.cos(across) * np.clip((radius - 22) / 30, 0, 1)
for sigma, height in ((12, 0.6), (5, 0.25), (2, 0.04)):
    bumps = ndimage.gaussian_filter(random.standard_normal(x.shape), sigma)
    ground += height * bumps / bumps.std() * np.clip((radius - 20) / 25, 0, 1)
codes = (ground / 80 * 4095).round().astype(np.uint16) * 16
Image.fromarray(codes).save(Path(__file__).with_name("volcano.png"), optimize=True)
