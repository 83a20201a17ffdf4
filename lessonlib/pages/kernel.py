"""What a page's expressions call, inside its kernel, to turn values into text and HTML."""

import ast
import inspect
import json
import textwrap
from typing import Any

from lessonlib.checks import finite_number
from lessonlib.figures.wording import in_words


class send:
    """Carries a value out of the kernel as JSON."""

    def __init__(self, value: Any) -> None:
        self._json = json.dumps(value, allow_nan=False)

    def __repr__(self) -> str:
        return self._json


def words(value: Any, spec: str) -> str:
    """A value as it stands in a sentence."""
    return in_words(value, f"{{:{spec}}}")


def answer(value: Any, tolerance: float, spec: str) -> dict[str, Any]:
    """The answer to a numeric question, which must itself pass when typed as it is shown."""
    number, shown = finite_number(value, "the answer"), words(value, spec)
    typed = float(shown.replace("−", "-").replace(",", "").replace("%", "e-2"))
    if not abs(typed - number) <= finite_number(tolerance, "the tolerance") + 1e-12 * abs(number):
        raise ValueError(f"the answer {number} is shown as {shown}, outside its own tolerance")
    return {"value": number, "tolerance": float(tolerance), "shown": shown}


def source(function: Any) -> dict[str, str]:
    """The source of a function, with its docstring cut to the first paragraph."""
    function = getattr(function, "fget", function)
    lines = textwrap.dedent(inspect.getsource(function)).splitlines()
    definition = ast.parse("\n".join(lines)).body[0]
    assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
    if docstring := ast.get_docstring(definition):
        first, summary = definition.body[0], docstring.split("\n\n")[0]
        short = textwrap.indent(f'"""{summary}"""', " " * first.col_offset)
        lines[first.lineno - 1 : first.end_lineno] = [short]
    return {"code": "\n".join(lines), "file": function.__module__.replace(".", "/") + ".py"}


def figure(panels: Any, alt: str) -> str:
    """The HTML of a panel, a matplotlib figure, or a list of them."""
    from lessonlib.figures.markup import still_panel  # slow, and many pages have no figure

    panels = panels if isinstance(panels, list | tuple) else [panels]
    return "".join(still_panel(panel, getattr(panel, "title", "") or alt) for panel in panels)


def widget(value: Any) -> dict[str, Any]:
    """The HTML of a widget in its first state, and the data for all the others."""
    from lessonlib.pages.widgets import compile_widget

    return compile_widget(value)
