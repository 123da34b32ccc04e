"""Opens and encodes image files as they are. `fernc.photos` reads them as a viewer shows them."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageCms, UnidentifiedImageError

from fernc.base.errors import FerncError, located
from fernc.base.files import PathName
from fernc_runtime.bundle import Pixels

MAX_PIXELS = 2**27


@contextmanager
def opened(path: PathName) -> Iterator[Image.Image]:
    """An image file that is not yet decoded. Whatever goes wrong with it names the file."""
    with located(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow's remarks on metadata and on large images
        too_large = FerncError(f"has more than {MAX_PIXELS:,} pixels, which is the limit")
        try:
            # Given a path, Pillow maps a plain grey TIFF into memory, and scrambles a turned one.
            with Path(path).open("rb") as file, Image.open(file) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise too_large
                yield image
        except Image.DecompressionBombError:
            raise too_large from None
        except UnidentifiedImageError:
            raise FerncError("is not an image, or not in a format that fernc reads") from None
        except (SyntaxError, ValueError, EOFError, RuntimeError, ImageCms.PyCMSError) as error:
            raise FerncError(f"is damaged: {error}") from None


def encode_png(pixels: Pixels, palette: Pixels | None = None, *, compact: bool = False) -> bytes:
    """`compact` spends time on a file that will be committed."""
    buffer, picture = io.BytesIO(), Image.fromarray(pixels)
    if palette is not None:
        picture.putpalette(palette.tobytes())
    picture.save(buffer, "PNG", compress_level=6 if compact else 1)
    return buffer.getvalue()
