"""What a value is: a number, a truth value, a record, or an array of numbers or of records."""

import ast
from typing import NamedTuple

_NUMBER_ARRAYS = {"Floats": "float", "Singles": "float", "Ints": "int", "Bytes": "int"}
_PLAIN = ("int", "float", "bool", "None")


class Kind(NamedTuple):
    """An array of records has the record's name. Only a record's arrays have a `length`."""

    name: str
    is_array: bool = False
    length: ast.expr | None = None

    @property
    def is_plain(self) -> bool:
        return self.name in _PLAIN

    @property
    def holds_numbers(self) -> bool:
        return self.name in _NUMBER_ARRAYS

    @property
    def is_record(self) -> bool:
        return not (self.is_plain or self.is_array)

    @property
    def element(self) -> "Kind":
        return Kind(_NUMBER_ARRAYS.get(self.name, self.name))


INT, FLOAT, BOOL = Kind("int"), Kind("float"), Kind("bool")


def kind_of(annotation: ast.expr | None) -> Kind:
    match annotation:
        case ast.Subscript(ast.Name("Annotated"), ast.Tuple([array, length])):
            return kind_of(array)._replace(length=length)
        case ast.Subscript(ast.Name("list"), ast.Name(record)):
            return Kind(record, is_array=True)
    name = ast.unparse(annotation) if annotation else "None"
    return Kind(name, is_array=name in _NUMBER_ARRAYS)
