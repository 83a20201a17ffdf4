"""Read a MyST Markdown page: its code cells, its directives and the prose between them."""

import hashlib
import re
from collections.abc import Callable
from html import escape

from jupytext.myst import MystMetadataParsingError, myst_to_notebook
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lessonlib.pages.directive import Directive
from lessonlib.pages.document import Document
from lessonlib.pages.errors import PageError
from lessonlib.pages.prose import prose
from lessonlib.pages.quiz import question
from lessonlib.pages.runner import Step

_FENCE = re.compile(
    r"^(?P<indent>[ \t>]*(?:[-*] |\d+\. )?)(?P<fence>`{3,}|~{3,}|:{3,}(?=\{))(?P<info>[^\n`]*)\n"
    r"(?P<body>.*?)(?:^[ \t>]*(?P=fence)[ \t]*$|(?P<unclosed>\Z))",
    re.MULTILINE | re.DOTALL,
)
_TAGS = {"remove-cell", "remove-input", "remove-output"}


def read(text: str, url: str) -> Document:
    """Turn a page's source into Markdown with slots. Nothing is run yet."""
    document, lines = Document(url), text.splitlines()
    try:
        notebook = myst_to_notebook(text, add_source_map=True)
    except MystMetadataParsingError as error:
        place = re.search(r"at line (\d+)", str(error))
        raise PageError(int(place[1]) if place else 1, str(error)) from None
    parts = []
    for cell, start in zip(notebook.cells, notebook.metadata["source_map"], strict=True):
        if not cell.source.strip():
            continue
        line = lines.index(cell.source.splitlines()[0], start) + 1
        if cell.cell_type == "code":
            parts.append(_cell(cell.source, cell.metadata.get("tags", []), line, document))
        else:
            parts.append(_markdown(cell.source, line, document))
    document.markdown = "\n\n".join(parts)
    return document


def highlighted(code: str) -> str:
    """Python in the markup that Material styles."""
    return str(highlight(code, PythonLexer(), HtmlFormatter(wrapcode=True)))


def _cell(code: str, tags: list[str], line: int, document: Document) -> str:
    if not isinstance(tags, list) or set(tags) - _TAGS:
        raise PageError(line, f"unknown tags {tags}; the known ones are {sorted(_TAGS)}")
    if re.search(r"^```", code, re.MULTILINE):
        raise PageError(line, "this cell is not closed")
    # IPython drops leading blank lines before it numbers them.
    line, code = line + len(code) - len(code.lstrip("\n")), code.lstrip("\n")
    printed = document.run(Step(code, line, is_cell=True))

    def html() -> str:
        shown = "" if {"remove-cell", "remove-input"} & set(tags) else highlighted(code)
        if printed() and not {"remove-cell", "remove-output"} & set(tags):
            if re.search(r"\bnan\b", printed(), re.IGNORECASE):
                raise PageError(line, "this cell prints NaN")
            shown += f'<pre class="printed no-copy"><code>{escape(printed())}</code></pre>'
        return shown

    return document.block(html)


def _markdown(text: str, line: int, document: Document) -> str:
    parts, end = [], 0
    for fence in _FENCE.finditer(text):
        parts.append(prose(text[end : fence.start()], line + text.count("\n", 0, end), document))
        parts.append(_fenced(fence, line + text.count("\n", 0, fence.start()), document))
        end = fence.end()
    return "".join([*parts, prose(text[end:], line + text.count("\n", 0, end), document)])


def _fenced(fence: re.Match[str], line: int, document: Document) -> str:
    info = fence["info"].strip()
    if fence["unclosed"] is not None:
        raise PageError(line, "this block is not closed")
    if not (header := re.fullmatch(r"\{([\w-]+)\}(.*)", info)):
        if info != "markdown" and re.search(r"\{(eval|code-cell)\}", fence["body"]):
            raise PageError(line, "an {eval} or cell inside a code block would not run")
        return fence[0]
    name = header[1]
    if fence["indent"] or name == "code-cell":
        raise PageError(line, f"this {{{name}}} would not run: move it out to the page's top level")
    if name not in _DIRECTIVES:
        raise PageError(line, f"unknown directive {{{name}}}; try one of {sorted(_DIRECTIVES)}")
    return _DIRECTIVES[name](Directive.parse(name, header[2], fence["body"], line), document)


def _captioned(directive: Directive, document: Document, opening: Callable[[str], str]) -> str:
    """A figure or widget. `opening` is given the text alternative, as an attribute."""
    directive.allow("alt")
    alt = directive.option("alt")
    if "{eval}" in alt or not directive.body.strip():
        raise PageError(directive.line, "give a caption, and an :alt: text without {eval}")
    label = f'role="group" aria-label="{escape(alt)}"'
    return (
        document.block(lambda: opening(label) + "<figcaption>")
        + prose(directive.body, directive.body_line, document)
        + document.block("</figcaption></figure>")
    )


def _figure(directive: Directive, document: Document) -> str:
    panels = document.call("figure", directive.line, directive.argument, text="Figure")
    return _captioned(
        directive,
        document,
        lambda label: f'<figure><div class="panels" {label} data-search-exclude>{panels()}</div>',
    )


def _widget(directive: Directive, document: Document) -> str:
    widget = document.call("widget", directive.line, directive.argument)

    def opening(label: str) -> str:
        data = widget()["data"]
        path = f"assets/widgets/{hashlib.sha256(data.encode()).hexdigest()[:16]}.json"
        document.assets[path] = data
        return (
            f'<figure><div class="widget" {label} data-src="{document.relative(path)}" '
            f"data-search-exclude>{widget()['html']}</div>"
        )

    return _captioned(directive, document, opening)


def _source(directive: Directive, document: Document) -> str:
    directive.allow()
    source = document.call("source", directive.line, directive.argument)

    def html() -> str:
        name = f'<div class="highlight"><span class="filename">{escape(source()["file"])}</span>'
        return highlighted(source()["code"]).replace('<div class="highlight">', name, 1)

    return document.block(html)


def _course_map(directive: Directive, document: Document) -> str:
    directive.allow()
    return document.block(lambda: document.course_map())


_DIRECTIVES: dict[str, Callable[[Directive, Document], str]] = {
    "figure": _figure,
    "widget": _widget,
    "source": _source,
    "question": question,
    "guess": question,
    "course-map": _course_map,
}
