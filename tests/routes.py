"""Small models that between them take every route through the compiler."""

from dataclasses import replace

from fernc.compiler.profiles import DESKTOP, MOBILE
from fernc.model.quantise import quantisations
from tests.models import bundle_of, random_model

SHORT = replace(MOBILE, ferns_per_pass=3)
CRAMPED = replace(MOBILE, registers=6)
FASTEST, BYTES, FINEST = "fastest", "bytes", "finest"

# name: (shape, quantisation, profile, the names that its passes must have)
ROUTES = {
    "one test": ({"ferns": 1, "tests": 1}, BYTES, MOBILE, {"result"}),
    "one pass": ({"ferns": 7, "tests": 5}, BYTES, MOBILE, {"result"}),
    "one desktop pass": ({"ferns": 7, "classes": 4}, BYTES, DESKTOP, {"result"}),
    "twelve tests": ({"ferns": 3, "tests": 12, "reach": 127}, BYTES, MOBILE, {"result"}),
    "long decimals": ({"digits": 9}, BYTES, MOBILE, {"result"}),
    "one tap": ({"reach": 0, "classes": 3}, BYTES, MOBILE, {"result"}),
    "batches": ({"ferns": 8, "reach": 1}, BYTES, CRAMPED, {"result"}),
    "running totals": ({"ferns": 10, "classes": 3}, BYTES, SHORT, {"totals", "result"}),
    "wide votes": ({"ferns": 20}, FINEST, SHORT, {"totals", "result"}),
    "wide votes, many classes": ({"classes": 6}, FINEST, DESKTOP, {"result"}),
    "pairs": ({"ferns": 14, "tests": 6, "reach": 3}, BYTES, DESKTOP, {"pairs", "result"}),
    "stored leaves": ({"ferns": 26, "classes": 8}, BYTES, SHORT, {"leaves", "totals", "result"}),
    "64 classes": (
        {"ferns": 4, "classes": 64},
        BYTES,
        SHORT,
        {"leaves", "totals", "result_so_far", "result"},
    ),
    "chain": ({"ferns": 12, "shifts": 4}, FASTEST, MOBILE, {"shifts", "result"}),
    "desktop chain": ({"ferns": 12, "shifts": 4}, FASTEST, DESKTOP, {"shifts", "result"}),
    "ragged chain": (
        {"ferns": 11, "shifts": 2, "classes": 3},
        FASTEST,
        MOBILE,
        {"shifts", "result"},
    ),
    "shared leaves": (
        {"ferns": 36, "tests": 9, "shifts": 6, "classes": 4},
        BYTES,
        MOBILE,
        {"leaves", "totals", "result"},
    ),
}


def route_model(name, seed=0):
    shape, quantisation, _, _ = ROUTES[name]
    models = list(quantisations(random_model(seed, **shape)))
    return models[{FASTEST: 0, BYTES: int(models[0].chained), FINEST: -1}[quantisation]]


def build_route(folder, name, seed=0):
    model = route_model(name, seed)
    return model, bundle_of(folder, model, ROUTES[name][2])
