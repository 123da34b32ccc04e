"""Puts a set of files into a folder that may hold an earlier set, and other people's files."""

import itertools
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec

from fernc.base.drafts import draft_folder, holding, signals_deferred
from fernc.base.errors import FerncError, located
from fernc.base.files import PathName, check_takes_files, file_identity, read_text
from fernc.base.outputs import Guard, OutputKind
from fernc_runtime.bundle import checksum, listed_files, seal_of
from fernc_runtime.manifest import FORMAT, MANIFEST_FILE

# Outside the hosts' folders, where a second copy of a source file would break the build.
KEPT_FOLDER = "kept-edits"
_LOCK_FILE = ".fernc-lock"
# Lists the files that are taking their names. Only a writer that was killed leaves it behind.
_ARRIVING_FILE = ".fernc-arriving"
_MAX_MANIFEST_BYTES = 2**28


def check_bundle_folder(folder: Path) -> None:
    """Fails now, and not after a long job, if no bundle could be written to `folder`."""
    with located(folder):
        check_takes_files(folder)
        if (folder / MANIFEST_FILE).exists():
            _manifest_fields(folder)


def write_bundle(
    folder: Path, files: dict[str, bytes], reads: Iterable[PathName] = ()
) -> dict[str, Path]:
    """Returns where the edited files of an earlier bundle were kept, by their names in it."""
    with _alone_in(folder) as staging:
        with located(folder):
            earlier = _earlier_files(folder)
        _check_free(folder, files, earlier, Guard(reads))
        with located(folder):
            edited = {n for n, intact in earlier.items() if not intact and (folder / n).is_file()}
            at_risk = sorted(n for n in edited if (folder / n).read_bytes() != files.get(n))
            drafts = {name: staging / str(number) for number, name in enumerate(files)}
            for name, draft in drafts.items():
                draft.write_bytes(files[name])
            drafts[MANIFEST_FILE] = drafts.pop(MANIFEST_FILE)  # it takes its name last
            with signals_deferred():
                kept = _keep(folder, at_risk)
                with (folder / _ARRIVING_FILE).open("a", encoding="utf-8") as arriving:
                    arriving.writelines(f"{checksum(files[name])} {name}\n" for name in files)
                _swap(folder, drafts, earlier)
                (folder / _ARRIVING_FILE).unlink()
    return kept


def replace_files(
    folder: Path, files: Iterable[tuple[str, bytes]], *, ours: set[str], removable: set[str]
) -> None:
    """Nothing in `folder` changes until every new file has been written whole beside it.

    Only files in `ours` may be overwritten. Those in `removable` are deleted if not replaced.
    """
    with _alone_in(folder) as staging:
        drafts: dict[str, Path] = {}
        for name, data in files:
            _check_free(folder, {name: data}, {name} & ours, Guard())
            with located(folder):
                drafts[name] = staging / str(len(drafts))
                drafts[name].write_bytes(data)
        with located(folder), signals_deferred():
            _swap(folder, drafts, removable)


@contextmanager
def _alone_in(folder: Path) -> Iterator[Path]:
    """Waits for any other writer of `folder`, and gives a place for drafts."""
    with ExitStack() as stack:
        with located(folder):
            staging = stack.enter_context(draft_folder(folder))
            stack.enter_context(holding(folder / _LOCK_FILE))
        yield staging


def _manifest_fields(folder: Path) -> dict[str, object]:
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError), located(MANIFEST_FILE):
        text = read_text(folder / MANIFEST_FILE, _MAX_MANIFEST_BYTES)
        if (fields := msgspec.json.decode(text, type=dict[str, object])).get("format") == FORMAT:
            return fields
    raise FerncError(
        f"its {MANIFEST_FILE} is not a bundle's, so fernc cannot tell which files are its own",
        "choose another folder, or empty this one",
    )


def _listed(folder: Path) -> dict[str, bool]:
    if not (folder / MANIFEST_FILE).exists():
        return {}
    fields, listed = _manifest_fields(folder), listed_files(folder)
    is_sealed = fields.get("seal") == seal_of(fields)
    # The checksums in an edited manifest cannot be trusted.
    return {name: is_sealed and intact for name, intact in (listed | {MANIFEST_FILE: True}).items()}


def _earlier_files(folder: Path) -> dict[str, bool]:
    """The files of an earlier bundle here, and whether each is as the compiler wrote it."""
    earlier = _listed(folder)
    if (folder / _ARRIVING_FILE).exists():
        for line in (folder / _ARRIVING_FILE).read_text("utf-8", "replace").splitlines():
            digest, _, name = line.partition(" ")
            if (folder / name).is_file() and checksum((folder / name).read_bytes()) == digest:
                earlier[name] = True
    return {name: intact for name, intact in earlier.items() if _is_inside(folder, name)}


def _is_inside(folder: Path, name: str) -> bool:
    return (folder / name).parent.resolve().is_relative_to(folder.resolve())


def _check_free(folder: Path, files: dict[str, bytes], ours: Iterable[str], guard: Guard) -> None:
    own = [folder / name for name in ours]
    identities = set(map(file_identity, own))
    for path in [*own, *(folder / name for name in files)]:
        guard.check_unread(path)

    def is_own(path: Path) -> bool:
        name = path.relative_to(folder).as_posix()
        return file_identity(path) in identities or path.read_bytes() == files.get(name)

    kind = OutputKind("a file of this folder", is_own)
    with located(folder):
        for name in files:
            if not _is_inside(folder, name):
                raise FerncError(f"{Path(name).parent} is a link that leaves the folder")
            blocking = [p for p in Path(name).parents if (folder / p).is_file()]
            if blocking or not kind.may_replace(folder / name):
                raise FerncError(
                    f"already holds {blocking[0] if blocking else name}, which fernc did not write",
                    "move it, or choose another folder",
                )


def _keep(folder: Path, names: list[str]) -> dict[str, Path]:
    """Copies the files into a numbered folder that no earlier compile has used."""
    places = (folder / KEPT_FOLDER / str(number) for number in itertools.count(1))
    place = next(each for each in places if not each.exists())
    for name in names:
        with located(Path(KEPT_FOLDER, place.name, name)):
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, place / name)
    return {name: place / name for name in names}


def _swap(folder: Path, drafts: dict[str, Path], old: Iterable[str]) -> None:
    # Old files go first, since a new name may differ from an old one only in its case.
    for name in set(old) - drafts.keys():
        if not (folder / name).is_dir():
            _remove(folder, name)
    for name in drafts:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, draft in drafts.items():
        draft.replace(folder / name)


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink(missing_ok=True)
    for parent in Path(name).parents[:-1]:
        with suppress(OSError):  # the folder is not empty
            (folder / parent).rmdir()
