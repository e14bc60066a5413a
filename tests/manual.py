"""The manual's pages, parsed, for the tests that hold it to its word."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [
    path.relative_to(ROOT).as_posix()
    for pattern in ("README.md", "docs/*.md", "vision/models/README.md")
    for path in sorted(ROOT.glob(pattern))
]


def text(page):
    return (ROOT / page).read_text("utf-8")


def tokens(page):
    """Its blocks, each followed by the links, code and text within it."""
    parsed = MarkdownIt().enable("table").parse(text(page))
    return [token for block in parsed for token in (block, *(block.children or ()))]


def examples(page, *languages):
    """What its code blocks in these languages hold."""
    return [token.content for token in tokens(page) if token.info in languages]
