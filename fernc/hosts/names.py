"""Identifiers from users' text: ASCII, distinct, and no keyword in any host's language."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

_LONGEST = 40
_WORD = re.compile(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+")


def model_words(name: str) -> list[str]:
    """Lower-case words, the first starting with a letter.

    A name that ASCII cannot spell gets a hash, so that two such models can live in one app.
    """
    words = _words(name)
    if not words or not _unaccented(name).isascii():
        words.append(hashlib.sha256(name.encode()).hexdigest()[:6])
    return words if words[0][0].isalpha() else ["m", *words]


def type_words(name: str) -> list[str]:
    """For a model's class and package. The suffix keeps them clear of keywords."""
    return [*model_words(name), "model"]


def class_words(classes: Sequence[str]) -> list[list[str]]:
    """Words for each class that differ however they are joined. A clash is settled by the index."""
    taken: set[str] = set()
    found = []
    for index, name in enumerate(classes):
        words = _words(name) or ["class", str(index)]
        words = words if words[0][0].isalpha() else ["class", *words]
        while "".join(words) in taken:
            words = [*words, str(index)]
        taken.add("".join(words))
        found.append(words)
    return found


def pascal(words: Sequence[str]) -> str:
    return "".join(word.capitalize() for word in words)


def _unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(_unaccented(text)[:_LONGEST])]
