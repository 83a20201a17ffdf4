"""Lab notebooks. mkdocs-jupyter executes and renders them; this keeps what the site needs.

Its own cache does not see the library, and its pages carry 600 KB of JupyterLab's styles and may
call a CDN. So its cache is off, and each cell is lifted out of its page into Material's markup.
"""

import json
import logging
import re
from collections.abc import Callable
from html import escape, unescape
from pathlib import PurePosixPath
from typing import Any

from bs4 import BeautifulSoup, Tag
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from lessonlib.pages.cache import Cache
from lessonlib.pages.errors import PageError
from lessonlib.pages.prose import mathml
from lessonlib.pages.runner import failing_place
from lessonlib.pages.source import highlighted

log = logging.getLogger("mkdocs.hooks.lessonlib")

# 0.27 marks maths up, and 0.26 leaves it between dollars. Code is passed over.
_MATHS = re.compile(
    r'<(code|pre)\b.*?</\1>|<(?:span|div) class="arithmatex">\\[(\[](?P<marked>.*?)\\[)\]]</\w+>'
    r"|(?P<dollars>\$\$?)(?P<plain>[^$<]+)(?P=dollars)",
    re.DOTALL,
)


class Lab:
    """One notebook. Its outputs are cached by its code, so that a prose edit runs nothing."""

    def __init__(self, page: Page, cache: Cache) -> None:
        self._page, self._cache, self._source = page, cache, page.file.content_string
        cells = json.loads(self._source)["cells"]
        self._code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        self._outputs = cache.get(["lab outputs", self._code])

    @property
    def must_run(self) -> bool:
        """Whether mkdocs-jupyter has to execute the notebook."""
        return self._outputs is None

    def render(self, render_notebook: Callable[[], None]) -> None:
        """Give the page its content and its table of contents."""
        page, key = self._page, ["lab", self._page.file.src_uri, self._source]
        if (stored := self._cache.get(key)) is None:
            if self.must_run:
                log.info("Running %s", page.file.src_uri)
            try:
                render_notebook()
            except CellExecutionError as error:
                at = failing_place(error)
                place = f"code cell {at['cell']}, line {at['line']}: " if at else ""
                raise PageError(None, f"{place}{error.ename}: {error.evalue}") from None
            except (DeadKernelError, CellTimeoutError) as error:
                raise PageError(None, f"the kernel died or hung: {error}") from None
            stored = self._cache.put(key, [self._restyled(page.content or ""), _tokens(page.toc)])
        page.content, page.toc = stored[0], get_toc(stored[1])
        page.present_anchor_ids = set(re.findall(r' id="([^"]*)"', stored[0]))

    def _restyled(self, content: str) -> str:
        content = content[content.index('<div class="jupyter-wrapper"') :]
        soup = BeautifulSoup(content, "html.parser")
        for unwanted in soup.select("script, style, a.anchor-link"):
            unwanted.decompose()
        cells = soup.select(".jp-Notebook-cell:not(.jp-Notebook-cell *)")
        code_cells = [cell for cell in cells if "jp-CodeCell" in cell.get_attribute_list("class")]
        if self._outputs is None:
            self._outputs = self._cache.put(
                ["lab outputs", self._code], [*map(_output, code_cells)]
            )
        code = (highlighted(c) + out for c, out in zip(self._code, self._outputs, strict=True))
        html = "".join(
            next(code) if "jp-CodeCell" in cell.get_attribute_list("class") else _prose(cell)
            for cell in cells
        )
        name = escape(PurePosixPath(self._page.file.src_uri).name)
        link = f'<p><a class="md-button" href="{name}" download>Download this notebook</a></p>'
        return html.replace("</h1>", "</h1>" + link, 1)


def _prose(cell: Tag) -> str:
    def convert(match: re.Match[str]) -> str:
        latex = match["marked"] or match["plain"]
        display = match[0].startswith(("<div", "$$"))
        return mathml(unescape(latex), display, None) if latex else match[0]

    for block in cell.select(".highlight, .highlight-ipynb"):
        block.replace_with(BeautifulSoup(highlighted(block.get_text()), "html.parser"))
    html = "".join(part.decode_contents() for part in cell.select(".jp-RenderedMarkdown"))
    return _MATHS.sub(convert, html)


def _output(cell: Tag) -> str:
    html = ""
    for part in cell.select(".jp-OutputArea-output"):
        if part.get("data-mime-type") == "text/plain":
            html += (
                f'<pre class="printed no-copy"><code>{escape(part.get_text().strip())}</code></pre>'
            )
        elif part.get("data-mime-type") != "application/vnd.jupyter.stderr":
            html += f"<figure data-search-exclude>{part.decode_contents()}</figure>"
    return re.sub(
        r'</code></pre><pre class="printed no-copy"><code>', "\n", html
    )  # flushes split text


def _tokens(items: Any) -> list[dict[str, Any]]:
    return [
        {"name": item.title, "id": item.id, "level": item.level, "children": _tokens(item.children)}
        for item in items
    ]
