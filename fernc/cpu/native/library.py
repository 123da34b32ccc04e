"""The functions of Python and numpy that a kernel can call, and the attributes of its arrays."""

from functools import partial, reduce
from typing import Any

import numpy as np

from fernc.cpu.native.arithmetic import REAL_FUNCTIONS, Arithmetic
from fernc.cpu.native.arrays import Arrays
from fernc.cpu.native.kinds import Unsupported
from fernc.cpu.native.values import Array, Value


class Library:
    def __init__(self, numbers: Arithmetic, arrays: Arrays) -> None:
        self._numbers, self._arrays = numbers, arrays

    def called(self, function: Any, arguments: list[Value]) -> Value:
        numbers, name = self._numbers, getattr(function, "__name__", "")
        if isinstance(function, partial):
            return function(*arguments)
        match name, arguments:
            case "int", [value]:
                return numbers.cast(value, numbers.whole)
            case _, [value] if isinstance(function, type) and np.dtype(function).kind in "biuf":
                return numbers.cast(value, np.dtype(function))
            case "len", [Array(shape=[length, *_])]:
                return length
            case "len", [tuple(items)]:
                return len(items)
            case ("min" | "max", [tuple(values)]) | ("min" | "max", [_, _, *_] as values):
                return reduce(numbers.least if name == "min" else numbers.most, values)
            case "abs", [value]:
                return numbers.absolute(value)
            case "divmod", [dividend, divisor]:
                return numbers.divided(dividend, divisor)
            case "isfinite", [value]:
                return numbers.compared("<", numbers.absolute(value), np.inf)
            case _ if name in REAL_FUNCTIONS:
                return numbers.real_function(name, *arguments)
            case "empty", [shape, *dtype]:
                return self._new(shape, None, *dtype)
            case "zeros", [shape, *dtype]:
                return self._new(shape, 0, *dtype)
            case "full", [shape, value, dtype]:
                return self._new(shape, value, dtype)
            case "empty_like", [Array() as array]:
                return self._new(array.shape, None, array.dtype)
        raise Unsupported(f"kernels cannot call {name} with these arguments")

    def attribute(self, array: Array, name: str) -> Value:
        match name:
            case "shape" | "dtype":
                return getattr(array, name)
            case "size":
                return self._arrays.product(array.shape)
            case "copy":
                return partial(self._new, array.shape, array, array.dtype)
            case "view":
                return partial(self._viewed, array)
            case "reshape":
                return partial(self._reshaped, array)
        raise Unsupported(f"a kernel's arrays have no {name}")

    def _new(self, shape: Value, value: Value, dtype: Any = float) -> Array:
        array = self._arrays.empty(shape if isinstance(shape, tuple) else (shape,), np.dtype(dtype))
        if value is not None:
            self._arrays.write(array, value)
        return array

    def _viewed(self, array: Array, dtype: Any) -> Array:
        return self._arrays.viewed(array, np.dtype(dtype))

    def _reshaped(self, array: Array, *shape: Value) -> Array:
        return self._arrays.reshaped(array, shape[0] if isinstance(shape[0], tuple) else shape)
