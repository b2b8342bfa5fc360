"""Finds the table in a CSV file or a workbook, and hands over only the columns asked for."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from hlaska_server.setup.imports import archive, limits
from hlaska_server.setup.imports.messages import row, short
from hlaska_server.setup.imports.text import decode, keyword, tidy
from hlaska_server.texts import Text
from hlaska_server.texts.problem import Problem

_HEADER_WITHIN_ROWS = 50
_TOTALS = {"total", "totals", "grand total", "sum", "celkem", "soucet", "suma"}
_UNIT = re.compile(r"\(.*\)|\[.*\]|°|deg|degrees|stupně|ks|pcs|-+")
_VALUE = re.compile(r"\d[.,]\d{3}|^\s*\d\d[.,]\d+[NESV]?\s*$|\d°|^\s*https?://")
_UNCOMPUTED = re.compile(rb'<c r="\w+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"

Lines = Iterable[tuple[int, list[str]]]


class Row(NamedTuple):
    place: Text
    cells: dict[str, str]


@dataclass(frozen=True)
class Columns:
    """What to look for: `headings` maps a heading's keyword to a field."""

    headings: dict[str, str]
    names: tuple[str, ...]  # a header has at least one of these fields
    telling: tuple[str, ...]  # these set the wanted sheet apart from a workbook's others

    def field(self, heading: str) -> str | None:
        heading = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", heading[:80])
        without_unit = re.sub(r"\(.*\)|\[.*\]", "", heading)
        return self.headings.get(keyword(heading)) or self.headings.get(keyword(without_unit))

    def score(self, cells: list[str]) -> int:
        cells = [cell for cell in cells[: limits.COLUMNS] if cell]
        fields = {self.field(cell) for cell in cells} - {None}
        # "village" is a heading, but also a value: beside a coordinate it is the value.
        if fields.isdisjoint(self.names) or any(_VALUE.search(cell[:200]) for cell in cells):
            return 0
        return len(fields) + 100 * (not fields.isdisjoint(self.telling))


class NoHeader(Problem):
    def __init__(self) -> None:
        super().__init__("import.no_header", n=_HEADER_WITHIN_ROWS)


def read_table(data: bytes, columns: Columns, notes: list[Text]) -> list[Row]:
    limits.check_size(len(data), limits.LIST_BYTES)
    if archive.is_archive(data) or data.startswith(_OLD_EXCEL):
        rows = _workbook_rows(data, columns, notes)
    else:
        rows = _text_rows(decode(data), columns, notes)
    if not rows:
        raise Problem("import.no_rows")
    return rows


def _text_rows(text: str, columns: Columns, notes: list[Text]) -> list[Row]:
    def header_with(separator: str) -> tuple[int, int]:
        head = text[:100_000].split("\n")[:_HEADER_WITHIN_ROWS]
        # A heading may wrap onto a second line, and a title may hold a stray quotation mark.
        whole = _header(_csv_lines("\n".join(head), separator, strict=False), columns)
        by_line = [(n, line.split(separator)) for n, line in enumerate(head, 1)]
        return max(whole, _header(by_line, columns), key=lambda found: found[0])

    separator = max(";,\t|", key=lambda separator: header_with(separator)[0])
    score, start = header_with(separator)
    if not score:
        raise NoHeader
    body = "\n" * (start - 1) + text.split("\n", start - 1)[-1]
    return _rows(_csv_lines(body, separator, strict=True), start, columns, notes, separator)


def _csv_lines(text: str, separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    if strict and separator != "\t":
        text = re.sub(f'" +(?=[{separator}\n]|$)', '"', text)
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        cause = Text("import.open_quote")
        raise Problem.of(cause.at(row(number))) from None


def _header(lines: Lines, columns: Columns) -> tuple[int, int]:
    """The score and number of the row that looks most like the header."""
    scores = [(columns.score(cells), n) for n, cells in islice(lines, _HEADER_WITHIN_ROWS)]
    return max(scores, key=lambda found: found[0], default=(0, 0))


def _workbook_rows(data: bytes, columns: Columns, notes: list[Text]) -> list[Row]:
    if data.startswith(_OLD_EXCEL) or "[Content_Types].xml" not in archive.Archive(data).names:
        raise Problem("import.no_workbook")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _best_sheets(data, columns, notes)
    except Problem:
        raise
    except Exception:  # openpyxl has no error type of its own for a damaged part
        raise archive.damaged() from None


def _best_sheets(data: bytes, columns: Columns, notes: list[Text]) -> list[Row]:
    """Rows of every sheet that has the best header: people keep a sheet per nation."""
    import openpyxl

    parts = archive.Archive(data)
    # A program that writes a workbook computes no formulas. Their text beats an empty cell.
    raw = any(_UNCOMPUTED.search(parts.read(name)) for name in parts.names if "worksheets/" in name)
    book = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=not raw, keep_links=False
    )
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    headers = [_header(_sheet_lines(sheet), columns) for sheet in sheets]
    best = max((score for score, _ in headers), default=0)
    if not best:
        raise NoHeader
    rows: list[Row] = []
    for sheet, (score, start) in zip(sheets, headers, strict=True):
        title = short(sheet.title)
        if score != best:
            notes.append(Text("import.sheet_unread", title=title))
            continue
        for place, cells in _rows(_sheet_lines(sheet), start, columns, notes):
            if len(sheets) > 1:
                place = Text("import.sheet", title=title, place=place)
            rows.append(Row(place, cells | {"sheet": title}))
        limits.check_rows(len(rows))
    return rows


def _sheet_lines(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some writers declare a wrong size, which would cut the table
    for number, values in enumerate(sheet.iter_rows(max_col=limits.COLUMNS, values_only=True), 1):
        if number > 1_048_576:  # Excel's own last row
            raise archive.damaged()
        filled = len(values) - values.count(None)
        if filled and values[:filled].count(None) == 0:
            values = values[:filled]  # the usual row, without its padding
        if filled:
            yield number, [cell_text(value) for value in values]


def cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _rows(
    lines: Lines, start: int, columns: Columns, notes: list[Text], separator: str = ""
) -> list[Row]:
    rows: list[Row] = []
    header: list[str] = []
    fields: dict[str, int] = {}
    for number, cells in lines:
        if number == start:
            header, fields = cells, _fields(cells, number, columns, notes)
        if number <= start or cells == header or not any(cells):
            continue
        found = {field: tidy(cells[i]) if i < len(cells) else "" for field, i in fields.items()}
        if separator and any(cell.strip() for cell in cells[len(header) :]):
            cause = Text("import.too_many_cells", separator=separator)
            raise Problem.of(cause.at(row(number)))
        if not any(found.values()):
            continue
        if _is_furniture(cells, first=not rows):
            cause = Text("import.totals_left_out")
            notes.append(cause.at(row(number)))
            continue
        rows.append(Row(row(number), found))
        limits.check_rows(len(rows))
    return rows


def _is_furniture(cells: list[str], first: bool) -> bool:
    filled = [cell for cell in map(str.strip, filter(None, cells)) if cell]
    if first and all(_UNIT.fullmatch(cell) for cell in filled):
        return True
    return not any(cell[0].isalpha() for cell in filled[1:]) and keyword(filled[0]) in _TOTALS


def _fields(header: list[str], number: int, columns: Columns, notes: list[Text]) -> dict[str, int]:
    fields: dict[str, int] = {}
    unread = []
    for index, heading in enumerate(header[: limits.COLUMNS]):
        field = columns.field(heading)
        if field in fields:
            one, other = short(header[fields[field]]), short(heading)
            cause = Text("import.same_columns", one=one, other=other)
            raise Problem.of(cause.at(row(number)))
        if field:
            fields[field] = index
        elif tidy(heading):
            unread.append(short(heading))
    if unread:
        names = ", ".join(unread)
        notes.append(Text("import.columns_unread", names=names))
    return fields
