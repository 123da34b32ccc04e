"""Finds and renders the jinja templates."""

from functools import cache
from pathlib import Path

import jinja2


def shipped(folder: str) -> Path:
    """A top-level folder of the project. A wheel holds it inside the package."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("templates")),
        autoescape=jinja2.select_autoescape(["html.jinja", "xml.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)
