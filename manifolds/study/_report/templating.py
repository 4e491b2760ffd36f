"""Templates, in which text is escaped unless it is marked as safe."""

from base64 import b64encode
from functools import cache
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from manifolds.study._plan.panels import has_rates, shows_means
from manifolds.study._report import tables
from manifolds.study._report.colours import hue
from manifolds.study._report.findings import standing, tally
from manifolds.study._report.formats import markdown
from manifolds.study._report.glossary import Glossary, raised
from manifolds.study._report.mathematics import typeset
from manifolds.study._store.record import Record, result_files
from manifolds.study._store.writing import MARKER


def page(name: str, /, **shown: object) -> str:
    template = _environment(name.rpartition(".")[2]).get_template(f"{name}.jinja")
    return template.render(shown, glossary=Glossary())


@cache
def _environment(language: str) -> Environment:
    escaping: Any = {"autoescape": True} if language == "html" else {"finalize": _as_markdown}
    environment = Environment(
        loader=PackageLoader("manifolds.study._report"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **escaping,
    )

    def prose(text: str, of: Record) -> str:
        escaped = escape if language == "html" else markdown
        return raised(escaped(text)) if of.is_built_in else text

    environment.filters.update(
        prose=prose,
        typeset=typeset,
        link=lambda parts: Markup("/".join(quote(part, safe="") for part in parts)),
        base64=lambda content: b64encode(content).decode(),
    )
    environment.tests.update(with_rates=has_rates, of_means=shows_means)
    environment.globals.update(
        marker=Markup(MARKER),
        hue=hue,
        result_files=result_files,
        tally=tally,
        standing=standing,
        tables=tables,
    )
    return environment


def _as_markdown(value: object) -> object:
    return value if isinstance(value, Markup) else markdown(str(value))
