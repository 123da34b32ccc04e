"""The integer model as a bundle stores it, so that it outlives changes to the quantiser."""

import operator
from dataclasses import replace
from functools import reduce
from typing import Any

import msgspec

from fernc.base.errors import FerncError
from fernc.model.arrays import pack_array, unpack_array
from fernc.model.kinds import IntegerModel, integer_classes
from fernc_runtime.bundle import RECOMPILE, Bundle
from fernc_runtime.errors import DamagedBundleError

INTEGER_MODEL_FILE = "integer-model.msgpack"


def encode(model: IntegerModel) -> bytes:
    return msgspec.msgpack.encode(model, enc_hook=pack_array)


def read_integer_model(bundle: Bundle) -> IntegerModel:
    """It is checked even for a trusting bundle: the CPU's kernels do not check indices."""
    data = replace(bundle, trusting=False).data(INTEGER_MODEL_FILE)
    forms: Any = reduce(operator.or_, integer_classes(bundle.manifest.model.kind))
    try:
        model: IntegerModel = msgspec.msgpack.decode(data, type=forms, dec_hook=unpack_array)
        return model.checked(bundle.manifest.model.classes)
    except (msgspec.DecodeError, FerncError) as error:
        path = bundle.folder / INTEGER_MODEL_FILE
        raise DamagedBundleError(f"{path}: is damaged: {error}", RECOMPILE) from None
