"""One build of the site: start the kernels early, let MkDocs work, then fill the pages in."""

import logging
import os
import posixpath
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from lessonlib.pages.assets import shared_assets
from lessonlib.pages.cache import Cache, installed_packages
from lessonlib.pages.document import Document
from lessonlib.pages.errors import PageError
from lessonlib.pages.labs import Lab
from lessonlib.pages.quiz import course_map
from lessonlib.pages.runner import Kernels, Step
from lessonlib.pages.source import read
from lessonlib.seed import lesson_seed

log = logging.getLogger("mkdocs.hooks.lessonlib")

_MOST_KERNELS = 4  # each takes about 300 MB


class Build:
    """The state of one build. Its methods follow the order of MkDocs's events."""

    nav: Navigation

    def __init__(self, config: MkDocsConfig, library: Callable[[], str], serving: bool) -> None:
        try:
            seed = lesson_seed()
        except ValueError as error:
            raise PluginError(str(error)) from None
        folder = Path(config.config_file_path).parent / ".cache" / "pages"
        self._config, self._serving = config, serving
        self._inclusion = InclusionLevel.is_in_serve if serving else InclusionLevel.is_included
        self._cache = Cache(folder, lambda: [library(), seed, installed_packages()])
        self._kernels = Kernels()
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_KERNELS))
        self._documents: dict[str, Document] = {}
        self._results: dict[str, Future[list[Any]]] = {}
        self._labs: dict[str, Lab] = {}
        self._errors: dict[str, str] = {}

    def start(self, files: Files) -> None:
        """Read every page, and set running those that the cache does not hold."""
        owners: dict[str, str] = {}
        for file in files.documentation_pages(inclusion=self._inclusion):
            if file.src_uri.endswith(".md"):
                with self._blaming(file.src_uri):
                    document = read(file.content_string, file.url)
                    for name, line in document.questions.items():
                        if owners.setdefault(name, file.src_uri) != file.src_uri:
                            raise PageError(line, f"the id {name!r} is taken in {owners[name]}")
                    self._documents[file.src_uri] = document
        # The longest pages go first, so that no core is left idle at the end.
        for uri, document in sorted(self._documents.items(), key=lambda item: -len(item[1].steps)):
            self._results[uri] = self._pool.submit(self._run, uri, document.steps)
        self._assets = self._pool.submit(shared_assets, self._cache.folder)

    def before_page(self, page: Page) -> None:
        """Tell mkdocs-jupyter whether this notebook has to be executed."""
        if page.file.src_uri.endswith(".ipynb"):
            lab = self._labs[page.file.src_uri] = Lab(page, self._cache)
            self._config.plugins["mkdocs-jupyter"].config["execute"] = lab.must_run

    def markdown(self, page: Page, original: str) -> str:
        """What MkDocs should render for this page."""
        uri = page.file.src_uri
        if lab := self._labs.get(uri):
            render_notebook = page.render

            def render(config: MkDocsConfig, files: Files) -> None:
                page.content, page.toc = "", get_toc([])  # what is left if it fails
                with self._blaming(uri):
                    lab.render(partial(render_notebook, config, files))

            page.render = render  # type: ignore[method-assign]
            return original
        return self._documents[uri].markdown if uri in self._documents else ""

    def finish(self, files: Files) -> None:
        """Wait for the kernels, fill in each page, and report all that went wrong."""
        assets: dict[str, str | bytes] = {**self._assets.result()}
        pages = {file.src_uri: file.page for file in files if file.page}
        for uri, document in self._documents.items():
            document.course_map = partial(course_map, self.nav, self._documents, document)
            with self._blaming(uri):
                results = self._results[uri].result()
                pages[uri].content = document.fill(pages[uri].content or "", results)
                assets |= document.assets
        for uri, document in self._documents.items():
            with self._blaming(uri):
                self._check_links(uri, document, files)
        for path, content in assets.items():
            file = File(path, None, self._config.site_dir, self._config.use_directory_urls)
            file.content_bytes = content.encode() if isinstance(content, str) else content
            files.append(file)
        self.stop()
        self._cache.prune()

        if self._errors and not self._serving:
            raise PluginError("\n".join(self._errors.values()))
        for uri, message in self._errors.items():
            log.error(message)
            pages[uri].content = (
                '<h1>This page failed to build</h1><div class="admonition failure">'
                f"<pre><code>{escape(message)}</code></pre><p>Save a fix to try again.</p></div>"
            )

    def stop(self) -> None:
        """Leave no kernel behind."""
        self._kernels.interrupt()
        self._pool.shutdown(cancel_futures=True)
        self._kernels.close()

    def _run(self, uri: str, steps: list[Step]) -> list[Any]:
        key = [[step.code, step.is_cell] for step in steps]
        results: list[Any] | None = self._cache.get(key) if steps else []
        if results is None:
            log.info("Running %s", uri)
            results = self._kernels.run(steps)
            self._cache.put(key, results)
        return results

    def _check_links(self, uri: str, document: Document, files: Files) -> None:
        """MkDocs checks links too, but only warns, and does not know the line."""
        for line, link in document.links:
            url = urlsplit(link.strip("<>"))
            if url.scheme or url.netloc:
                continue
            path = posixpath.join(posixpath.dirname(uri), unquote(url.path)) if url.path else uri
            if (target := files.get_file_from_path(posixpath.normpath(path))) is None:
                raise PageError(line, f"broken link: there is no {link}")
            content = target.page.content if target.page else None
            is_checkable = url.fragment and content and target.src_uri not in self._errors
            if is_checkable and f'id="{unquote(url.fragment)}"' not in str(content):
                raise PageError(line, f"broken link: there is no such anchor as {link}")

    @contextmanager
    def _blaming(self, uri: str) -> Iterator[None]:
        try:
            yield
        except PageError as error:
            self._errors.setdefault(uri, error.at(f"{Path(self._config.docs_dir).name}/{uri}"))
