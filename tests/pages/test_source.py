"""Reading a page, which needs no kernel."""

import numpy as np
import pytest

from lessonlib.figures.wording import in_words
from lessonlib.pages import kernel
from lessonlib.pages.errors import PageError
from lessonlib.pages.source import read


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{eval} `x`", "would not run"),
        ("{eval}x", "would not run"),
        ("{eval}`1 +`", "not a Python expression"),
        ("## Part {eval}`1`", "heading"),
        ("It costs $5.", "never closed"),
        ("> ```{code-cell}\n> 1\n> ```", "would not run"),
        ("- ```{code-cell}\n  1\n  ```", "would not run"),
        (":::{code-cell}\n1\n:::", "would not run"),
        ("```text\n{eval}`x`\n```", "would not run"),
        ("```{figur} x\n```", "unknown directive"),
        ("```{figure} x\nCaption\n```", ":alt:"),
        ("```{figure} x\n:alt: a\n:width: 3\nCaption\n```", "no option"),
        ("```{figure} x\n:alt: a\nCaption", "not closed"),
        ("```{question} Bad Id\n```", "needs an id"),
        ("```{question} q\nQ\n- [ ] a\n  b\n- [ ] c\n  d\n```", "one as"),
        ("```{question} q\n:answer: 1\nQ\n---\nA\n```", ":tolerance:"),
    ],
)
def test_a_mistake_is_caught_at_its_line(text, cause):
    with pytest.raises(PageError, match=cause) as error:
        read(f"# Title\n\n{text}\n", "page/")
    assert error.value.line == 3


def test_an_option_without_an_explanation_is_refused():
    with pytest.raises(PageError, match="explanation"):
        read("```{question} q\nQ\n- [x] a\n  b\n- [ ] c\n```", "page/")


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("x[1:2]", "(x[1:2]\n), ''"),
        ("x[1:2].sum():.1%", "(x[1:2].sum()\n), '.1%'"),
        ("f('a:b')", "(f('a:b')\n), ''"),
    ],
)
def test_only_a_colon_after_the_expression_starts_the_format(code, call):
    assert read(f"{{eval}}`{code}`", "page/").steps[0].code == f"_page.words({call})"


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (-1.5, "{}", "−1.5"),
        (-0.001, "{:+.1f} m", "0.0 m"),
        (-0.04, "{:.2f}", "−0.04"),
        (np.array(3), "{:,}", "3"),
        (10**400, "{}", str(10**400)),
    ],
    ids=lambda value: str(value)[:8],
)
def test_values_in_words(value, form, text):
    assert in_words(value, form) == text


@pytest.mark.parametrize(
    "value", [np.nan, np.float32("inf"), None, np.zeros(2), len, "about nan m", [1, np.nan]]
)
def test_what_is_no_result_is_refused(value):
    with pytest.raises(ValueError, match="value"):
        in_words(value)


def test_an_answer_must_pass_as_it_is_shown():
    assert kernel.answer(0.4013, 0.005, ".0%")["shown"] == "40%"
    with pytest.raises(ValueError, match="tolerance"):
        kernel.answer(0.449, 0.01, ".1f")
