"""What the course holds, read from its sources."""

from playwright.sync_api import expect

from tests.sites import ROOT

DOCS = ROOT / "docs"
SOURCES = {
    (path.relative_to(DOCS).with_suffix("").as_posix() + "/").replace("index/", ""): path.read_text(
        "utf-8"
    )
    for path in sorted([*DOCS.rglob("*.md"), *DOCS.glob("labs/*.ipynb")])
}
LESSONS = [url for url in SOURCES if url.startswith("lessons/")]


def pages_with(directive):
    return [
        url
        for url, text in SOURCES.items()
        if f"```{{{directive}}}" in text and url != "about/writing/"
    ]


def live(widget):
    """Scroll to a widget, and wait until Vega has taken over from its first state."""
    widget.scroll_into_view_if_needed()
    expect(widget).to_have_attribute("data-state", "live", timeout=30_000)
    return widget
