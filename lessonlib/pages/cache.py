"""Results on disk, under a hash of everything that they depend on."""

import gzip
import hashlib
import json
import sys
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

_ENTRIES_KEPT = 200


def installed_packages() -> list[str]:
    """Python's version, and the name and version of every package."""
    records = (record.name for folder in sys.path for record in Path(folder).glob("*.dist-info"))
    return [sys.version, *sorted(set(records))]


class Cache:
    """JSON values. Each is gzipped, whose checksum turns any damage into a miss.

    Args:
        folder: Where they are kept.
        context: Gives what every value depends on. If that changes during a build, nothing more
            is stored, since a result may then come from either side of the change.
    """

    def __init__(self, folder: Path, context: Callable[[], Any]) -> None:
        self.folder, self._context, self._at_start = folder, context, context()
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: Any) -> Any:
        """The value stored under `key`, or None."""
        path = self._path(key)
        try:
            name, value = json.loads(gzip.decompress(path.read_bytes()))
            path.touch()
        except (OSError, EOFError, ValueError, TypeError, zlib.error):
            return None
        return value if name == path.name else None

    def put(self, key: Any, value: Any) -> Any:
        """Store a value, whole or not at all, and return it."""
        if self._context() == self._at_start:
            path = self._path(key)
            with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as draft:
                draft.write(gzip.compress(json.dumps([path.name, value]).encode(), 1))
            Path(draft.name).replace(path)
        return value

    def prune(self) -> None:
        """Forget all but the entries that were used last."""
        with suppress(FileNotFoundError):  # another build is pruning too
            paths = sorted(self.folder.iterdir(), key=lambda path: path.stat().st_mtime)
            for path in paths[:-_ENTRIES_KEPT]:
                path.unlink()

    def _path(self, key: Any) -> Path:
        return self.folder / hashlib.sha256(json.dumps([self._at_start, key]).encode()).hexdigest()
