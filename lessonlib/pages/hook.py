"""The file that `mkdocs.yml` names. It hands each MkDocs event to a fresh `Build`.

`mkdocs serve` loads a hook once and keeps it, with all that it imported. So this file imports the
library anew whenever its source has changed, and holds no other logic.
"""

import compileall
import hashlib
import importlib
import sys
from pathlib import Path
from py_compile import PycInvalidationMode
from typing import Any

from mkdocs.plugins import event_priority

_LIBRARY = Path(__file__).parent.parent
_state: dict[str, Any] = {"serving": False, "digest": None, "build": None}


def _library_digest() -> str:
    digest = hashlib.sha256()
    for path in sorted(_LIBRARY.rglob("[!.]*.py")):
        digest.update(path.relative_to(_LIBRARY).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


def on_startup(command: str, dirty: bool) -> None:
    _state["serving"] = command == "serve"


def on_config(config: Any) -> None:
    digest = _library_digest()
    if digest != _state["digest"]:
        # Ordinary bytecode is trusted if the source's size and second match, as after a quick edit.
        checked = PycInvalidationMode.CHECKED_HASH
        compileall.compile_dir(_LIBRARY, quiet=2, force=True, invalidation_mode=checked)
        sys.path.insert(0, str(_LIBRARY.parent))  # this copy, even if another one is installed
        importlib.invalidate_caches()
        for name in [name for name in sys.modules if name.partition(".")[0] == "lessonlib"]:
            del sys.modules[name]
        _state["digest"] = digest
    build = importlib.import_module("lessonlib.pages.build")
    _state["build"] = build.Build(config, _library_digest, serving=_state["serving"])


def on_files(files: Any, config: Any) -> None:
    _state["build"].start(files)


def on_nav(nav: Any, config: Any, files: Any) -> None:
    _state["build"].nav = nav


@event_priority(50)  # before mkdocs-jupyter decides whether to execute
def on_pre_page(page: Any, config: Any, files: Any) -> None:
    _state["build"].before_page(page)


def on_page_markdown(markdown: str, page: Any, config: Any, files: Any) -> Any:
    return _state["build"].markdown(page, markdown)


def on_env(env: Any, config: Any, files: Any) -> None:
    _state["build"].finish(files)


def on_shutdown() -> None:
    if _state["build"] is not None:
        _state["build"].stop()


def on_build_error(error: Exception) -> None:
    on_shutdown()
