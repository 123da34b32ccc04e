"""The dialect of `fernc.portable`, which has the arithmetic that the printed code has."""

from typing import Any

import numpy as np

from fernc.cpu.native.arithmetic import Arithmetic
from fernc.cpu.native.kinds import BOOL, FLOAT64, INT32
from fernc.cpu.native.values import Number, Value


class PortableArithmetic(Arithmetic):
    whole = INT32
    indexes_from_end = False

    def loaded(self, number: Number) -> Number:
        return self.cast(number, {"b": BOOL, "f": FLOAT64}.get(number.dtype.kind, INT32))

    def passed(self, value: Value, annotation: Any) -> Value:
        if annotation in (int, float, bool):
            return self.cast(value, INT32 if annotation is int else np.dtype(annotation))
        return value

    def divided(self, dividend: Value, divisor: Value) -> tuple[Value, Value]:
        return self.naturals_divided(*self.alike(dividend, divisor))
