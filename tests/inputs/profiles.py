"""ICC profiles and the pixels that go with them, from the spaces' published matrices."""

import struct

import numpy as np

# XYZ under D50 of red, green and blue, one to a row.
SRGB = [[0.43607, 0.22249, 0.01392], [0.38515, 0.71687, 0.09708], [0.14307, 0.06061, 0.71410]]
P3 = [[0.51512, 0.24120, -0.00105], [0.29198, 0.69225, 0.04189], [0.15710, 0.06657, 0.78407]]
ADOBE = [[0.60974, 0.31111, 0.01947], [0.20528, 0.62567, 0.06087], [0.14919, 0.06322, 0.74457]]
_SRGB_CURVE = [2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045]
_D50 = [0.9642, 1, 0.8249]


def _fixed(numbers):
    return np.rint(65536 * np.array(numbers)).astype(">i4").tobytes()


def profile(colourants, gamma=None):
    """Grey with no colourants, and with sRGB's curve with no gamma."""
    form, numbers = (0, [gamma]) if gamma else (3, _SRGB_CURVE)
    curve = b"para" + struct.pack(">IHH", 0, form, 0) + _fixed(numbers)
    tags = {b"wtpt": b"XYZ \0\0\0\0" + _fixed(_D50)} | ({} if colourants else {b"kTRC": curve})
    for name, xyz in zip([b"r", b"g", b"b"], colourants or [], strict=False):
        tags |= {name + b"XYZ": b"XYZ \0\0\0\0" + _fixed(xyz), name + b"TRC": curve}
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, data in tags.items():
        table, body = table + struct.pack(">4sII", name, start + len(body), len(data)), body + data
    kind = b"mntr" + (b"RGB " if colourants else b"GRAY") + b"XYZ "
    header = struct.pack(">I4xI12s12x4s28x", start + len(body), 4 << 24, kind, b"acsp")
    return (header + _fixed(_D50)).ljust(128, b"\0") + table + body


def stored_as(srgb, colourants, gamma=None):
    """The bytes that show these sRGB colours under `profile(colourants, gamma)`."""
    shares = srgb / 255
    light = np.where(shares < 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    if colourants:
        light = np.clip(light @ SRGB @ np.linalg.inv(colourants), 0, 1)
    curved = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.rint(255 * (light ** (1 / gamma) if gamma else curved)).astype(np.uint8)
