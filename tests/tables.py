"""Markdown tables, for the pages whose figures are written by a command."""

import re


def row(*cells):
    return "| " + " | ".join(f"{c:,}" if isinstance(c, int) else c for c in cells) + " |"


def with_tables(page, tables):
    """Each table, a list of rows, replaces the one in the page that has its first row."""
    for rows in tables:
        page, found = re.subn(rf"{re.escape(rows[0])}\n(\|.*\n)*", "\n".join(rows) + "\n", page)
        assert found, rows[0]
    return page
