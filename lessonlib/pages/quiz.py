"""Questions, scored or not, and the course map that shows how a reader is doing."""

import json
import re
from collections.abc import Mapping
from html import escape
from string import ascii_uppercase

from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from lessonlib.pages.directive import Directive
from lessonlib.pages.document import Document
from lessonlib.pages.errors import PageError
from lessonlib.pages.prose import prose

_OPTION = re.compile(r"^- \[([ x])\] (.+)\n((?: {2}.*\n|\n)*)", re.MULTILINE)


def question(directive: Directive, document: Document) -> str:
    """A form with its answer folded beneath it, which is all a reader without JavaScript needs."""
    name, scored = directive.argument, directive.name == "question"
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        raise PageError(directive.line, f"a question needs an id such as best-guess: {name!r}")
    if scored:
        if name in document.questions:
            raise PageError(directive.line, f"the question id {name!r} is already taken")
        document.questions[name] = directive.line
    body = (
        _number(directive, document)
        if "answer" in directive.options
        else _choice(directive, document)
    )
    opening = (
        f'<form class="question" id="q-{name}" data-id="{name}"{" data-scored" * scored} '
        f'autocomplete="off" data-search-exclude><div role="group" aria-labelledby="prompt-{name}">'
        f'<div class="kind">{"Question" if scored else "Guess first"}</div>'
        f'<div class="prompt" id="prompt-{name}">'
    )
    return document.block(opening) + body + document.block("</details></div></form>")


_CHECK = (
    '<button class="check">Check</button><div class="feedback" role="status"></div>'
    '<details class="solution"><summary>Answer</summary>'
)


def _choice(directive: Directive, document: Document) -> str:
    directive.allow()
    body, options = directive.body, list(_OPTION.finditer(directive.body))
    if not 2 <= len(options) <= 8 or [option[1] for option in options].count("x") != 1:
        raise PageError(directive.line, "give 2 to 8 options as '- [ ] text', one as '- [x] text'")
    if _OPTION.sub("", body[options[0].start() :]).strip():
        raise PageError(directive.line, "indent each option's explanation by two spaces")
    asked = prose(body[: options[0].start()], directive.body_line, document)
    asked += document.block("</div>")
    explained = ""
    for letter, option in zip(ascii_uppercase, options, strict=False):
        line, right = directive.body_line + body.count("\n", 0, option.start()), option[1] == "x"
        if not option[3].strip():
            raise PageError(line, "each option needs an explanation, indented on the next line")
        radio = f'<input type="radio" name="choice" value="{letter}"{" data-right" * right}>'
        asked += document.slot(f'<label class="option">{radio}<span><b>{letter}</b> ')
        asked += prose(option[2], line, document) + document.slot("</span></label>") + "\n\n"
        verdict = f"<b>{letter} is {'right' if right else 'wrong'}.</b> "
        explained += document.block(f'<div data-explains="{letter}">') + document.slot(verdict)
        explained += prose(re.sub(r"(?m)^  ", "", option[3]), line + 1, document)
        explained += document.block("</div>")
    return asked + document.block(_CHECK) + explained


def _number(directive: Directive, document: Document) -> str:
    directive.allow("answer", "tolerance", "unit", "format")
    asked, divider, explained = directive.body.partition("\n---\n")
    if not divider or not explained.strip():
        raise PageError(directive.line, "put a line of --- and an explanation after the question")
    unit = directive.options.get("unit", "")
    spec = directive.options.get("format", ".1%" if unit == "%" else ",.2f")
    expressions = directive.option("answer"), directive.option("tolerance")
    answer = document.call("answer", directive.line, *expressions, text=spec)
    after = "" if unit == "%" else f" {escape(unit)}".rstrip()

    def field() -> str:
        hint = " (a fraction, or a percentage with %)" if unit == "%" else after
        return (
            f'</div><label class="number">Your answer <input type="text" name="number" '
            f'spellcheck="false" data-answer="{answer()["value"]!r}" '
            f'data-tolerance="{answer()["tolerance"]!r}" data-unit="{escape(unit)}">{hint}</label>'
            + _CHECK
        )

    line = directive.body_line
    return (
        prose(asked, line, document)
        + document.block(field)
        + document.slot(lambda: f"<b>{escape(answer()['shown'])}{after}.</b> ")
        + prose(explained.lstrip("\n"), line + asked.count("\n") + 2, document)
    )


def course_map(nav: Navigation, documents: Mapping[str, Document], home: Document) -> str:
    """Each section of the navigation that has questions, with room for the reader's mastery."""

    def questions(page: Page) -> list[str]:
        document = documents.get(page.file.src_uri)
        return list(document.questions) if document else []

    def meter(ids: list[str]) -> str:
        data = escape(json.dumps(ids))
        return (
            f'<span class="mastery" data-questions="{data}"><progress max="{len(ids)}" value="0" '
            f'aria-label="Mastery"></progress> <span>0 of {len(ids)}</span></span>'
        )

    html = ""
    for part in (item for item in nav.items if isinstance(item, Section)):
        pages = [item for item in part.children if isinstance(item, Page)]
        if everything := [name for page in pages for name in questions(page)]:
            html += f'<div class="part"><h3>{escape(part.title)}</h3>{meter(everything)}</div><ul>'
            for page in pages:
                html += (
                    f'<li><a href="{home.relative(page.url)}">{escape(page.title or "")}</a>'
                    f"{meter(questions(page)) if questions(page) else ''}"
                    f"<p>{escape(page.meta.get('description', ''))}</p>"
                    '<p class="review" hidden></p></li>'
                )
            html += "</ul>"
    return (
        f'<div class="course-map" data-search-exclude>{html}<p class="storage" role="status"></p>'
        '<button type="button" class="reset">Reset my progress</button></div>'
    )
