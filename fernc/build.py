"""`compile`: from a model to a bundle on disk."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fernc import samples
from fernc.bundle_folder import check_bundle_folder, write_bundle
from fernc.compiler.driver import lower
from fernc.compiler.emit import GENERATOR, emit
from fernc.compiler.profiles import Profile, profile_named
from fernc.files import PathName
from fernc.hosts.targets import host_files, targets_named
from fernc.images import read_photo
from fernc.model import integer_file
from fernc.model.file import as_model, fingerprint, naming
from fernc.model.kinds import IntegerModel, Model
from fernc.reference.models import evaluate, quantise
from fernc_runtime.bundle import Bundle, Pixels, with_manifest
from fernc_runtime.manifest import FORMAT, VERSION, Golden, Manifest, ModelInfo, Size

# Git would otherwise rewrite line ends on Windows, and the checksums would no longer match.
_GIT_ATTRIBUTES = b"* -text\n"


@dataclass(frozen=True)
class Compiled:
    """`agreement` is the share of a photograph's labels that quantising left unchanged.

    `kept` says where each edited file of an earlier bundle now is, by its name in that bundle.
    """

    bundle: Bundle
    agreement: float
    kept: dict[str, Path]


def compile(
    model: Model | PathName,
    folder: PathName,
    *,
    profile: str = "mobile",
    targets: Iterable[str] | None = None,
    accept_loss: bool = False,
) -> Compiled:
    """Compiles a model, a model file or a shipped descriptor into `folder`. It needs no GL.

    The bundle holds the host of every target unless `targets` names some. A model whose labels
    quantising would change too much is refused, unless `accept_loss` is set.
    """
    chosen, hosts = profile_named(profile), targets_named(targets)
    check_bundle_folder(Path(folder))
    loaded = as_model(model)
    with naming(model):
        files, agreement = compiled_files(loaded, chosen, hosts, accept_loss=accept_loss)
    kept = write_bundle(Path(folder), files, reads=[] if isinstance(model, Model) else [model])
    return Compiled(Bundle.open(folder), agreement, kept)


def compiled_files(
    model: Model, profile: Profile, targets: Sequence[str], *, accept_loss: bool = False
) -> tuple[dict[str, bytes], float]:
    """A bundle's files by their paths in it, and the agreement of its labels with the model's."""
    integer_model, agreement = quantise(model, accept_loss=accept_loss)
    header = model.name, model.KIND, list(model.classes), fingerprint(model)
    info = ModelInfo(*header, **model.facts())
    # Keypoints need room for every level of the pyramid.
    images = _golden_images((53, 37) if info.gives_labels else (141, 131))
    return bundle_files(integer_model, info, profile, images, targets), agreement


def bundle_files(
    model: IntegerModel,
    info: ModelInfo,
    profile: Profile,
    images: Sequence[Pixels],
    targets: Sequence[str],
) -> dict[str, bytes]:
    emitted = emit(lower(model, info.classes, profile), info)
    files = emitted.files | {
        integer_file.INTEGER_MODEL_FILE: integer_file.encode(model),
        ".gitattributes": _GIT_ATTRIBUTES,
    }
    goldens = []
    for number, image in enumerate(images, 1):
        golden = Golden(f"goldens/{number}.rgb", f"goldens/{number}.rgba", *image.shape[1::-1])
        files |= {golden.image: image.tobytes(), golden.result: evaluate(model, image).tobytes()}
        goldens.append(golden)

    manifest = Manifest(
        format=FORMAT,
        version=VERSION,
        generator=GENERATOR,
        model=info,
        profile=profile.name,
        requires=emitted.requires,
        tiling=emitted.tiling,
        textures=emitted.textures,
        tables=emitted.tables,
        routines=emitted.routines,
        goldens=goldens,
        files={},
        seal="",
    )
    files |= host_files(targets, manifest, files)
    return with_manifest(files, manifest)


def _golden_images(size: Size) -> list[Pixels]:
    """Small enough to ship in an app: where four of the collage's photos meet, and some noise."""
    noise = np.random.RandomState(0).randint(0, 256, (17, 23, 3)).astype(np.uint8)
    return [read_photo(samples.COLLAGE)[110 : 110 + size[1], 230 : 230 + size[0]], noise]
