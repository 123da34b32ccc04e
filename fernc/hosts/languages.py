"""How each host's language spells what `portable` prints."""

from dataclasses import dataclass, field

_REAL_FUNCTIONS = ("sqrt", "sin", "cos", "atan2")


@dataclass(frozen=True)
class Language:
    """Formats take their arguments in order. `calls` is keyed by function and argument type."""

    types: dict[str, str]
    calls: dict[tuple[str, str], str]
    constant: str
    public: str
    private: str
    camel_case: bool = True
    byte: str = "{}"
    # Goes before an array parameter that is never written.
    read_only: str = ""
    # How a value is narrowed when it is stored in an array.
    stores: dict[str, str] = field(default_factory=dict)
    quotient: str | None = None
    equals: str = ""


_MATH = {
    (name, kind): f"Math.{name}({{}})"
    for name in ("abs", "min", "max", *_REAL_FUNCTIONS)
    for kind in ("int", "float")
}

JAVASCRIPT = Language(
    types={},
    calls=_MATH | {("int", "float"): "Math.trunc({})", ("float", "int"): "({})"},
    constant="const {name} = {value};",
    public="export function {name}({parameters}) {{",
    private="function {name}({parameters}) {{",
    quotient="Math.trunc({})",
    equals="=",
)
JAVA = Language(
    types={
        **{"int": "int", "float": "double", "bool": "boolean", "None": "void"},
        **{"Floats": "double[]", "Singles": "float[]", "Ints": "int[]", "Bytes": "byte[]"},
    },
    calls=_MATH | {("int", "float"): "(int) ({})", ("float", "int"): "(double) ({})"},
    constant="static final {type} {name} = {value};",
    public="static {type} {name}({parameters}) {{",
    private="private static {type} {name}({parameters}) {{",
    byte="({} & 0xff)",
    stores={"Singles": "(float) ({})", "Bytes": "(byte) ({})"},
)
# The file that holds it defines min_int and max_int.
C = Language(
    types={
        **{"int": "int", "float": "double", "bool": "bool", "None": "void"},
        **{"Floats": "double *", "Singles": "float *", "Ints": "int32_t *", "Bytes": "uint8_t *"},
    },
    calls={
        **{(name, "float"): f"f{name}({{}})" for name in ("abs", "min", "max")},
        **{(name, "int"): f"{name}_int({{}})" for name in ("min", "max")},
        **{(name, "float"): f"{name}({{}})" for name in _REAL_FUNCTIONS},
        ("int", "float"): "(int)({})",
        ("float", "int"): "(double)({})",
    },
    constant="#define {name} {value}",
    public="static inline {type} {name}({parameters}) {{",
    private="static {type} {name}({parameters}) {{",
    camel_case=False,
    read_only="const ",
    stores={"Singles": "(float)({})", "Bytes": "(uint8_t)({})"},
)
