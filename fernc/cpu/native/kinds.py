"""What is known of a value when a kernel is compiled."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

Type: TypeAlias = np.dtype[Any]

BOOL, BYTE, INT32, INT64, UINT64, FLOAT32, FLOAT64 = map(
    np.dtype, ("bool", "uint8", "int32", "int64", "uint64", "float32", "float64")
)


@dataclass(frozen=True)
class ArrayKind:
    """A dense array is in C's order with no gaps. A record is an array of no axes."""

    dtype: Type
    axes: int
    is_dense: bool = True


# A function that returns nothing has the empty tuple as its result's kind.
Kind: TypeAlias = "Type | ArrayKind | tuple[Kind, ...]"


class Unsupported(TypeError):
    """A kernel, or an argument of one, is outside the subset."""

    place = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.args[0]}".removeprefix(": ")


def flattened(kind: Kind) -> list[Type | ArrayKind]:
    return (
        [leaf for each in kind for leaf in flattened(each)] if isinstance(kind, tuple) else [kind]
    )
