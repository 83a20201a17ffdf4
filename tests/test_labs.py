"""Each check passes its solution, and explains a mistake or an unfinished answer."""

import json
import re
from pathlib import Path

import pytest

LABS = sorted((Path(__file__).parent.parent / "docs" / "labs").glob("*.ipynb"))

# For each exercise, edits that turn its solution into a plausible mistake, and the hint they earn.
MISTAKES = {
    "nll": [
        ("return -np", "return np", "its negative"),
        ("logits - np.logaddexp.reduce(logits)", "logits", "add up to 1"),
        (
            "np.logaddexp.reduce(log_weights + log_normal)",
            "np.log(np.exp(log_weights + log_normal).sum())",
            "underflow",
        ),
    ],
    "gradients": [
        ("-gamma * z / sds", "-gamma * z", "z / sd"),
        ("(1 - z**2)", "(1 - z)", "expected"),
    ],
    "floored_log_sd": [("np.logaddexp", "np.maximum", "hard floor")],
    "ece": [
        ("inner_edges, p)", "inner_edges, p, 'right')", "on an edge"),
        ("/ len(p)", "/ len(p) * 100", "fraction"),
    ],
    "p_value": [(">=", ">", "a tie")],
    "soften": [("/ tau", "* tau", "divide")],
    "count": [("(k - 1)", "k", "k − 1")],
    "fit_link": [("np.ones", "np.zeros", "imaginary"), ("axis=1, ", "", "each row")],
    "last_marginal": [
        ("p @ link", "link @ p", "sum over the parent"),
        ("return p", "return p[0]", "shape"),
    ],
}


def cells(lab, tag=None):
    every = json.loads(lab.read_text("utf-8"))["cells"]
    return [cell for cell in every if tag is None or tag in cell["metadata"].get("tags", [])]


def exercises():
    for lab in LABS:
        imports = re.findall(
            r"(?m)^(?:from lessonlib.labs|import numpy).*", "".join(cells(lab)[1]["source"])
        )
        for stub, solution in zip(cells(lab, "exercise"), cells(lab, "solution"), strict=True):
            stub = "".join(stub["source"])
            code = re.search(r"(?s)```python\n(.*?)```", "".join(solution["source"]))[1]
            name = re.match(r"def (\w+)", stub)[1]
            yield pytest.param(name, "\n".join(imports), stub, code, id=name)


@pytest.mark.parametrize(("name", "imports", "stub", "solution"), list(exercises()))
def test_the_check_tells_right_from_wrong(name, imports, stub, solution, capsys):
    def verdict(code):
        exec(f"{imports}\n{code}\n{stub.splitlines()[-1]}", {})
        return capsys.readouterr().out

    assert verdict(solution) == "Correct.\n"
    assert verdict(stub).startswith("Not finished")
    assert "NameError" in verdict(f"def {name}(*arguments): return typo")
    assert "expected numbers" in verdict(f"def {name}(*arguments): return 'text'")
    for right, wrong, hint in MISTAKES[name]:
        assert right in solution
        assert re.match(f"(?s)Not yet.*{re.escape(hint)}", verdict(solution.replace(right, wrong)))


@pytest.mark.parametrize("lab", LABS, ids=lambda lab: lab.stem)
def test_a_lab_is_stored_without_outputs(lab):
    assert not any(cell.get("outputs") for cell in cells(lab))
