"""The types of `manifest.json`: a bundle is textures and flat lists of draws."""

from typing import Annotated

from msgspec import Meta, Struct

MANIFEST_FILE = "manifest.json"
FORMAT = "fernc-bundle"
VERSION = 1
LABELLING_KIND = "texture-ferns"

# Names that every bundle gives to its textures and routines.
IMAGE = "image"
RESULT = "result"
FRAME = "frame"
OVERLAY = "overlay"
# A descriptor's table that the app fills; also a keypoint model's routine and texture.
KEYPOINTS = "keypoints"

# A stride this large gives one cell, so that `pad` alone sets a texture's size.
LARGEST_SIDE = 16384

Size = tuple[int, int]
Side = Annotated[int, Meta(ge=1, le=LARGEST_SIDE)]
Padding = Annotated[int, Meta(ge=0, le=LARGEST_SIDE)]


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Grid(Record, frozen=True):
    """A layer has one cell per `stride` pixels, plus `pad`. Layers lie top to bottom."""

    stride: tuple[Side, Side] = (1, 1)
    pad: tuple[Padding, Padding] = (0, 0)
    layers: Side = 1

    def texture_size(self, frame: Size) -> Size:
        width, height = self.size(frame)
        return width, height * self.layers

    def size(self, frame: Size) -> Size:
        width, height = (-(-side // step) for side, step in zip(frame, self.stride, strict=True))
        return width + self.pad[0], height + self.pad[1]


class Table(Record, frozen=True):
    """A constant texture, stored as raw RGBA bytes with the top row first."""

    file: str
    width: Side
    height: Side


class Draw(Record, frozen=True):
    """One triangle over a layer of `target`. `inputs` maps sampler uniforms to texture names."""

    name: str
    vertex: str
    fragment: str
    target: str
    inputs: dict[str, str]
    layer: Padding = 0


class Requirements(Record, frozen=True):
    """What a device must offer. The frame's own textures must fit as well."""

    float_bits: int
    texture_size: int
    texture_units: int
    varyings: int
    uniform_vectors: int


class Tiling(Record, frozen=True):
    """No result depends on a pixel over `margin` away, if tiles start at multiples of `step`."""

    margin: Annotated[int, Meta(ge=0)]
    step: Side


class View(Record, frozen=True):
    """One picture of a target. `target` is an index into the model's classes."""

    name: str
    target: int
    width: int
    height: int


class DescriptorInfo(Record, frozen=True):
    """The result has `length` bytes for each keypoint: bits, or else floats (byte - 128) / 128."""

    length: Side
    binary: bool


class ModelInfo(Record, frozen=True, omit_defaults=True):
    name: str
    kind: str
    classes: Annotated[list[str], Meta(max_length=256)]
    sha256: str
    views: tuple[View, ...] = ()
    descriptor: DescriptorInfo | None = None

    @property
    def gives_labels(self) -> bool:
        """Whether the result has a label for each pixel. Otherwise it is a list."""
        return self.kind == LABELLING_KIND


class Golden(Record, frozen=True):
    """An image (raw RGB) and the result (raw RGBA) that the CPU reference gives for it."""

    image: str
    result: str
    width: Side
    height: Side


class Manifest(Record, frozen=True):
    format: str
    version: int
    generator: str
    model: ModelInfo
    profile: str
    requires: Requirements
    tiling: Tiling
    textures: dict[str, Grid]
    tables: dict[str, Table]
    routines: dict[str, list[Draw]]
    goldens: list[Golden]
    files: dict[str, str]
    # The checksum of all the above; see `bundle.seal_of`.
    seal: str
