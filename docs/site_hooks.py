"""MkDocs hooks that let the same Markdown read well as plain files and as a site."""

import re

TABLE_ROW = re.compile(r"^\|.*", re.MULTILINE)


def on_page_markdown(markdown: str, **_: object) -> str:
    """Unescape the bars in tables' code, which GitHub needs escaped and MkDocs shows as written."""
    return TABLE_ROW.sub(lambda row: row[0].replace(r"\|", "|"), markdown)
