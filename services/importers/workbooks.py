"""Workbooks, each sheet turned into CSV with a line a row.

calamine reads a sheet as one full rectangle, so a few bytes can ask for more memory than there is,
which ends the process. It therefore runs in a process of its own, as this module's `main`.
"""

import csv
import json
import resource
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import ZipFile, is_zipfile

from more_itertools import flatten, map_reduce

from scorelog.domain.errors import Malformed, TooLarge
from scorelog.services.base import limits

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_MEMORY = 1024 * limits.MIB
MOST_SECONDS = 60
_UNREADABLE = 3

Place = tuple[int, int]
"""A row and a column, counted from 0."""


@contextmanager
def sheets_of(workbook: IO[bytes]) -> Iterator[dict[str, Path]]:
    """The sheets that hold anything, by name, with the hidden ones last."""
    with TemporaryDirectory() as folder:
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", __name__, folder],
                input=workbook.read(),
                capture_output=True,
                timeout=MOST_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError as error:
            if isinstance(error, subprocess.CalledProcessError) and error.returncode == _UNREADABLE:
                cause = error.stdout.decode().strip()
                detail = f"This is an archive, or a workbook that cannot be read: {cause}."
                detail += " Save the sheet as CSV, and import that."
                raise Malformed(detail, code="workbook", cause=cause) from None
            raise TooLarge(
                "The workbook is too large to read. Delete stray cells far from the data, or save "
                "the sheet as CSV.",
                code="workbook_too_large",
            ) from None
        yield {name: Path(folder, file) for name, file in json.loads(done.stdout).items()}


def _as_text(cell: object) -> str:
    is_whole = isinstance(cell, bool) or (isinstance(cell, float) and cell.is_integer())
    return " ".join(str(int(cell) if is_whole else cell).split())  # type: ignore[call-overload]


def _errors_in(content: bytes) -> dict[str, dict[Place, str]]:
    """Return each sheet's cells like `#N/A`, which calamine takes for empty ones.

    openpyxl is many times slower, so it reads only a workbook that has some.
    """
    if not is_zipfile(BytesIO(content)):
        return {}
    archive = ZipFile(BytesIO(content))
    parts = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
    if not any(b' t="e"' in archive.read(name) for name in parts):
        return {}
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    return {
        sheet.title: {
            (cell.row - 1, cell.column - 1): cell.value
            for cell in flatten(sheet.iter_rows())
            if cell.data_type == "e"
        }
        for sheet in load_workbook(BytesIO(content), read_only=True, data_only=True).worksheets
    }


def _rows_of(sheet: Any, errors: dict[Place, str]) -> Iterator[list[str]]:
    """Cells that are merged down a column each have the text of the topmost."""
    left, above = sheet.start[1], list[str]()
    cells_below = (
        (down, across - left)
        for (top, across), (bottom, _) in sheet.merged_cell_ranges or ()
        for down in range(top + 1, min(bottom, sheet.end[0]) + 1)
    )
    continued = map_reduce(cells_below, itemgetter(0), itemgetter(1))
    for down, cells in enumerate(sheet.iter_rows()):
        row = [errors.get((down, at)) or _as_text(cell) for at, cell in enumerate(cells, left)]
        for at in continued.get(down, ()):
            if 0 <= at < len(above) and any(row):
                row[at] = above[at]
        yield row
        above = row if any(row) else above


def main(folder: Path) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with suppress(ValueError):  # macOS takes no such limit.
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_FSIZE, (limits.IMPORT_BYTES, limits.IMPORT_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    content = sys.stdin.buffer.read()
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    errors = _errors_in(content)
    files: dict[str, str] = {}
    listed = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for entry in sorted(listed, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible):
        if (sheet := workbook.get_sheet_by_name(entry.name)).start:
            files[entry.name] = f"{len(files)}.csv"
            with (folder / files[entry.name]).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(_rows_of(sheet, errors.get(entry.name, {})))
    print(json.dumps(files))


if __name__ == "__main__":
    from python_calamine import CalamineError

    try:
        main(Path(sys.argv[1]))
    except CalamineError as error:
        print(f"{error!s:.200}")
        sys.exit(_UNREADABLE)
