"""Run a page's code in a fresh Jupyter kernel."""

import json
import os
import re
import sys
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ipykernel.kernelspec import get_kernel_dict
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import v4

from lessonlib.pages.errors import PageError

KERNEL_NAME = "lessonlib-site"
CELL_TIMEOUT = 600  # seconds
_THREAD_LIMITS = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS"
_SET_UP = """
import warnings as _warnings
from lessonlib.pages import kernel as _page
_warnings.simplefilter("error", RuntimeWarning)
"""


@dataclass(frozen=True)
class Step:
    """A cell, whose result is what it prints, or an expression, whose result is JSON."""

    code: str
    line: int
    is_cell: bool = False


class Kernels:
    """Starts kernels of this very Python, whatever kernels and settings the user has."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._clients: set[NotebookClient] = set()
        self._home = tempfile.TemporaryDirectory(prefix="lessonlib-", ignore_cleanup_errors=True)
        home = Path(self._home.name)
        environment = dict.fromkeys(_THREAD_LIMITS.split(), "1") | {
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "PYTHONUTF8": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONOPTIMIZE": "",  # or every claim would be skipped
            "IPYTHONDIR": str(home / "ipython"),
            "MATPLOTLIBRC": str(home / "matplotlibrc"),
        }
        kernel = {**get_kernel_dict(), "env": environment}
        kernel["argv"][0] = sys.executable
        settings = {
            "KernelManager": {"transport_encryption": "auto"},
            "ExecutePreprocessor": {"timeout": CELL_TIMEOUT, "record_timing": False},
        }
        (home / "kernels" / KERNEL_NAME).mkdir(parents=True)
        (home / "kernels" / KERNEL_NAME / "kernel.json").write_text(json.dumps(kernel), "utf-8")
        (home / "jupyter_nbconvert_config.json").write_text(json.dumps(settings), "utf-8")
        (home / "matplotlibrc").touch()
        # mkdocs-jupyter has no settings for these, but Jupyter reads them from the environment.
        os.environ["JUPYTER_PATH"] = os.environ["JUPYTER_CONFIG_PATH"] = str(home)

    def run(self, steps: Sequence[Step]) -> list[Any]:
        """The result of each step, or a `PageError` at the first that fails."""
        cells = [v4.new_code_cell(_SET_UP)] + [v4.new_code_cell(step.code) for step in steps]  # type: ignore[no-untyped-call]
        client = NotebookClient(
            v4.new_notebook(cells=cells),  # type: ignore[no-untyped-call]
            kernel_name=KERNEL_NAME,
            timeout=CELL_TIMEOUT,
            shutdown_kernel="immediate",
        )
        client.create_kernel_manager().transport_encryption = "auto"
        self._clients.add(client)
        try:
            # An empty working folder keeps a page from reading files that the cache cannot see.
            with client.setup_kernel(cwd=self._home.name):
                self._execute(client, 0, Step(_SET_UP, 1, is_cell=True))
                return [self._execute(client, i, step) for i, step in enumerate(steps, start=1)]
        finally:
            self._clients.discard(client)

    def interrupt(self) -> None:
        """Make every `run` end soon. Each then shuts its own kernel down."""
        self._stopping.set()
        for client in list(self._clients):
            process = getattr(client.km and client.km.provisioner, "process", None)
            if process is not None:
                process.kill()

    def close(self) -> None:
        """Remove the kernels' settings."""
        self._home.cleanup()

    def _execute(self, client: NotebookClient, index: int, step: Step) -> Any:
        if self._stopping.is_set():
            raise PageError(step.line, "the build was stopped")
        try:
            if step.is_cell:
                return _printed(client.execute_cell(client.nb.cells[index], index), step)
            return _evaluate(client, step)
        except CellExecutionError as error:
            place = failing_place(error)
            offset = int(place["line"]) - 1 if place else 0
            code = "".join(step.code.splitlines()[offset : offset + 1]).strip()
            kind = "false claim" if error.ename == "AssertionError" else error.ename
            raise PageError(step.line + offset, f"{kind}: {error.evalue}\n    {code}") from None
        except (DeadKernelError, CellTimeoutError) as error:
            raise PageError(step.line, f"the kernel died or hung: {error}") from None


def failing_place(error: CellExecutionError) -> re.Match[str] | None:
    """The `cell` and `line` at which a kernel's traceback starts."""
    without_colour = re.sub(r"\x1b\[[\d;]*m", "", error.traceback)
    return re.search(r"Cell In ?\[(?P<cell>\d+)\], line (?P<line>\d+)", without_colour)


def _evaluate(client: NotebookClient, step: Step) -> Any:
    assert client.kc is not None
    request = client.kc.execute(
        "", silent=True, user_expressions={"it": f"_page.send({step.code})"}
    )
    reply = client.wait_for_reply(request)
    assert reply is not None
    result = reply["content"]["user_expressions"]["it"]
    if result["status"] != "ok":
        raise PageError(step.line, f"{result['ename']}: {result['evalue']}")
    return json.loads(result["data"]["text/plain"])


def _printed(cell: Any, step: Step) -> str:
    parts = []
    for output in cell.outputs:
        if any(kind.startswith("image/") for kind in output.get("data", {})):
            raise PageError(step.line, "a figure needs a caption: show it with {figure}")
        if output.get("name") == "stdout":
            parts.append(output["text"])
        elif "data" in output:
            parts.append(output["data"].get("text/plain", "") + "\n")
    return "".join(parts).rstrip()
