"""CSV, TSV and other text with a mark between its fields."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice

from .. import limits
from ..diagnostics import problem
from .headings import HEADER_WITHIN, heading_score
from .markup import LINE_END
from .model import Grid, Record, Settings, at_row, check_size

_DELIMITERS = "\t,;|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


def read_delimited(text: str, file: str, settings: Settings) -> Grid:
    text = re.sub("[\u00a0\u202f\ufeff]", " ", text).rstrip("\x1a")
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    delimiter = "\t" if settings.delimiter in ("tab", "\\t") else settings.delimiter
    if delimiter and (len(delimiter) > 1 or delimiter in '"\r\n '):
        hint = "Write it as in delimiter: ';' or delimiter: tab."
        raise problem("schema", f"'{delimiter}' cannot be a delimiter.", settings.spans["delimiter"], hint)
    delimiter = delimiter or (declared[1] if declared and declared[1] not in '"\r ' else None)
    delimiter = delimiter or max(_DELIMITERS, key=lambda each: _fit(text, each))
    return Grid("", _records(text, delimiter, file, 2 if declared else 1), delimiter=delimiter)


def _rows(text: str, delimiter: str, *, strict: bool = True, quoted: bool = True) -> Iterator[list[str]]:
    stream, mark = io.StringIO(text, newline=""), '"' if quoted else None
    return csv.reader(
        stream,
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
        quotechar=mark,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )


def _fit(text: str, delimiter: str) -> tuple[int, float, int]:
    """First by the headings that it brings out, since card text is full of commas; then by how even the rows are."""
    try:
        rows = [row for row in islice(_rows(text[:100_000], delimiter, strict=False), 200) if any(row)]
    except csv.Error:
        return 0, 0, 0
    if not rows:
        return 0, 0, 0
    score = max(heading_score(row) for row in rows[:HEADER_WITHIN])
    width, count = Counter(map(len, rows)).most_common(1)[0]
    is_one_column = width == 1 or (score == 1 and len(rows[0]) == 1 and heading_score(rows[0]))
    return score, 0 if is_one_column else count / len(rows), 0 if is_one_column else width


def _records(text: str, delimiter: str, file: str, first_line: int) -> list[Record]:
    records: list[Record] = []
    line = first_line

    def read(rows: Iterator[list[str]]) -> list[Record]:
        nonlocal line
        records.clear()
        widest, line = 0, first_line
        for number, fields in enumerate(rows, 1):
            if any(fields):
                widest = max(widest, len(fields))
                check_size(number, widest, at_row(file, line))
            *lines, last = accumulate((len(LINE_END.findall(each)) for each in fields), initial=line)
            line = last + 1
            if number <= limits.ROWS:
                records.append(Record(number, fields, tuple(lines)))
        return records

    try:
        return read(_rows(text, delimiter))
    except csv.Error as error:
        place = at_row(file, line)
        if "field limit" in str(error):
            message = f"A cell in this row is over {csv.field_size_limit():,} characters long."
            raise problem("limit", message, place, "Look for a quotation mark that is never closed.") from None
    try:
        return read(_rows(re.sub(rf'" +(?={re.escape(delimiter)}|[\r\n]|\Z)', '"', text), delimiter))
    except csv.Error:
        pass
    # Files with tabs are often written with no quoting at all.
    widths = {line.count(delimiter) for line in re.split(r"[\r\n]+", text)} - {0}
    if delimiter in "\t|" and len(widths) == 1 and max(map(len, text.splitlines())) < csv.field_size_limit():
        return read(_rows(text, delimiter, quoted=False))
    message = "A cell in this row starts with a quotation mark, but does not end with one."
    hint = 'Put the whole cell in quotation marks and double those inside it, as in """Go"" is a word."'
    raise problem("syntax", message, place, hint)
