"""Turns the frames that OpenCV decodes from an HDR video into sRGB, by ITU-R BT.2100 and BT.2408.

Reference white becomes sRGB's white, as in a photo of the scene. Brighter highlights clip.
"""

import re
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from fernc.photos.colours import HDR_TRANSFERS
from fernc_runtime.bundle import Pixels

_WHITE_NITS = 203
_HLG_PEAK_NITS = 1000
_HLG_SYSTEM_GAMMA = 1.2
_VIDEO_GAMMA = 2.4
_BT601_LUMA = np.array([0.299, 0.587, 0.114])
_BT2020_LUMA = np.array([0.2627, 0.678, 0.0593])
_BT2020_TO_SRGB = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
_CODES = np.arange(256) / 255
_LIGHT_STEPS = 4095


def srgb_converter(transfer: int) -> Callable[[Pixels], Pixels]:
    """For RGB frames whose transfer is one of `HDR_TRANSFERS`."""
    if not _decoder_converts():
        return partial(from_signal, transfer=transfer)
    curve = _srgb_codes(_CODES**_VIDEO_GAMMA)
    return lambda frame: np.asarray(cv2.LUT(frame, curve))


def _decoder_converts() -> bool:
    """With FFmpeg 8, OpenCV 4.13 and later give SDR video, which differs only in its gamma."""
    scaler = re.search(r"swscale: +YES \((\d+)", cv2.getBuildInformation())
    is_recent = (cv2.getVersionMajor(), cv2.getVersionMinor()) >= (4, 13)
    return is_recent and scaler is not None and int(scaler[1]) >= 9


def from_signal(frame: Pixels, transfer: int) -> Pixels:
    """Other builds leave the HDR signal as it is, and make RGB of it with the wrong matrix."""
    signal = cv2.transform(frame, np.linalg.solve(_to_ycbcr(_BT2020_LUMA), _to_ycbcr(_BT601_LUMA)))
    if HDR_TRANSFERS[transfer] == "PQ":
        nits = cv2.LUT(signal, _pq_nits(_CODES).astype(np.float32))
    else:
        scene = cv2.LUT(signal, _hlg_light(_CODES).astype(np.float32))
        gain = cv2.transform(scene, _BT2020_LUMA[None]) ** (_HLG_SYSTEM_GAMMA - 1)
        nits = scene * (_HLG_PEAK_NITS * gain[..., None])
    light = cv2.transform(nits, _BT2020_TO_SRGB * _LIGHT_STEPS / _WHITE_NITS)
    steps = (light.clip(0, _LIGHT_STEPS) + 0.5).astype(np.uint16)
    return np.asarray(_srgb_codes(np.linspace(0, 1, _LIGHT_STEPS + 1))[steps])


def _to_ycbcr(luma: np.ndarray) -> np.ndarray:
    red, _, blue = (np.eye(3) - luma) / (2 - 2 * luma[:, None])
    return np.array([luma, blue, red])


def _pq_nits(signal: np.ndarray) -> np.ndarray:
    root = signal ** (32 / 2523)
    ratio = np.maximum(root - 3424 / 4096, 0) / (2413 / 128 - 2392 / 128 * root)
    return np.asarray(10_000 * ratio ** (16384 / 2610))


def _hlg_light(signal: np.ndarray) -> np.ndarray:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.asarray(np.where(signal <= 0.5, signal**2 / 3, bright))


def _srgb_codes(light: np.ndarray) -> Pixels:
    coded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * coded), np.uint8)
