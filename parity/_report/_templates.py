"""The reports' templates. Jinja escapes all that is put into them."""

import jinja2

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("parity._report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
