"""HTML in which text is escaped unless it was built here."""

import html
import math
from collections.abc import Iterable, Iterator

from ..table import Column, Html, Number, Table


def fragment(children: Iterable[object]) -> Html:
    return Html("".join(c.source if isinstance(c, Html) else html.escape(str(c)) for c in children))


def void_tag(name: str, /, **attributes: object) -> Html:
    """`class_` is `class`, and `http_equiv` is `http-equiv`. An empty attribute is left out."""
    pairs = (
        f' {key.rstrip("_").replace("_", "-")}="{html.escape(str(value))}"'
        for key, value in attributes.items()
        if value
    )
    return Html(f"<{name}{''.join(pairs)}>")


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    return fragment([void_tag(name, **attributes), *children, Html(f"</{name}>")])


def note(text: str) -> Html:
    return tag("p", text, class_="note")


def sort_value(cell: object) -> str:
    """So that 900 k sorts before 1.2 M."""
    value = cell.value if isinstance(cell, Number | Html) else None
    return "" if value is None or math.isnan(value) else f"{value:.6g}"


def cell_class(column: Column) -> str:
    return "sentences" if column.wraps_at else "" if column.is_label else "number"


def html_table(table: Table, class_: str = "") -> Html:
    def line_of(name: str, cells: Iterable[object]) -> Html:
        kinds = map(cell_class, table.columns)
        pairs = zip(cells, kinds, strict=True)
        return tag("tr", *(tag(name, c, class_=k, data_value=sort_value(c)) for c, k in pairs))

    def parts() -> Iterator[Html]:
        groups = [
            tag("th", heading, colspan=len(span), class_="group" if heading else "")
            for heading, span in table.groups
        ]
        titles = line_of("th", (column.title for column in table.columns))
        yield tag("thead", tag("tr", *groups) if groups else "", titles)
        for section in table.sections:
            band = tag("tr", tag("th", section.heading, colspan=len(table.columns), class_="band"))
            lines = (line_of("td", line) for line in section.lines)
            yield tag("tbody", band if section.heading else "", *lines)

    return tag("div", tag("table", *parts(), class_=class_), class_="scrolls")
