"""What may stand inside a sentence: computed values, maths and links."""

import re
from collections.abc import Callable
from html import escape

from math_core import LatexError, LatexToMathML

from lessonlib.pages.document import SLOT, Document, is_expression
from lessonlib.pages.errors import PageError

_EVAL = r"\{eval\}`(?P<eval>[^`]+)`"
_INLINE = re.compile(
    rf"""(?P<dollar>\\\$)
    | {_EVAL}
    | (?P<ticks>`+)(?:[^\n]|\n(?!\n))+?(?P=ticks)
    | \$\$(?P<display>.+?)\$\$
    | \$(?P<inline>(?:[^$\n]|\n(?!\n))+)\$(?P<stop>[.,;:?)]*)
    | \]\((?P<link>[^)\s]+)
    | ^\ *\[[^\]^]+\]:\ +(?P<reference>\S+)
    | (?P<stray>(?i:\{{\s*eval\s*\}})|\$)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_CONVERTER = LatexToMathML(
    fancy_error=False, macros={"E": r"\mathbb{E}", "Var": r"\operatorname{Var}"}
)


def prose(text: str, line: int, document: Document) -> str:
    """Markdown in which each `{eval}` and formula has become a slot."""

    def replace(match: re.Match[str]) -> str:
        here = line + text.count("\n", 0, match.start())
        if match["stray"] == "$":
            raise PageError(here, r"this $ is never closed; write \$ for a dollar sign")
        if match["stray"]:
            raise PageError(here, "this {eval} would not run; write {eval}`expression`")
        if target := match["link"] or match["reference"]:
            document.links.append((here, target))
        if match["dollar"]:
            return "&#36;"
        if match["eval"]:
            value = _value(match["eval"], here, document)
            slot = document.slot(lambda: escape(value()))
        elif latex := match["display"] or match["inline"]:
            slot = _formula(latex, bool(match["display"]), here, document)
            if match["stop"]:  # or a line could start with it
                slot = document.slot('<span class="together">') + slot
                slot += document.slot(f"{match['stop']}</span>")
        else:
            return match[0]
        if re.match(r"#+ ", text[text.rfind("\n", 0, match.start()) + 1 :]):
            raise PageError(here, "a heading cannot hold maths or {eval}: its link would change")
        return slot

    if SLOT.search(text):
        raise PageError(line, "the characters U+E000 and U+E001 are reserved")
    # A value and its unit stay on one line.
    return re.sub(r"(?<=\ue001) (?=(c?m|s|nats|points)(\b|²))", "\xa0", _INLINE.sub(replace, text))


def mathml(latex: str, display: bool, line: int | None) -> str:
    """A formula as MathML. A displayed one scrolls by itself when the screen is too narrow."""
    try:
        math = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise PageError(line, f"LaTeX: {error}\n    {latex.strip()}") from None
    return f'<span class="formula" tabindex="0">{math}</span>' if display else math


def _value(code: str, line: int, document: Document) -> Callable[[], str]:
    expression, spec = code, ""
    if not is_expression(code) and ":" in code:
        expression, _, spec = code.rpartition(":")
    return document.call("words", line, " ".join(expression.splitlines()), text=spec)


def _formula(latex: str, display: bool, line: int, document: Document) -> str:
    pieces = re.split(_EVAL, latex)  # LaTeX, code, LaTeX, ...
    values = [
        _value(pieces[i], line + "".join(pieces[:i]).count("\n"), document)
        for i in range(1, len(pieces), 2)
    ]
    if re.search(r"\{\s*eval\s*\}", "".join(pieces[::2])):
        raise PageError(line, "this {eval} would not run; write {eval}`expression`")

    def html() -> str:
        filled = list(pieces)
        filled[1::2] = [_as_latex(value()) for value in values]
        return mathml("".join(filled), display, line)

    return document.slot(html)


def _as_latex(text: str) -> str:
    if re.fullmatch(r"[−+]?[\d.]+", text):
        return "{" + text.replace("−", "-") + "}"
    escaped = re.sub(r"[%$#&_{}]", r"\\\g<0>", text.replace("\\", "⧵"))
    return rf"\text{{{escaped}}}"
