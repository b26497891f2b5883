"""Text as people save it: compressed or not, in Unicode or a named encoding, with any line ends."""

import gzip
import io
import unicodedata
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from charset_normalizer import from_bytes

from scorelog.domain.errors import Malformed, not_among
from scorelog.domain.players import name_key
from scorelog.services.base import limits
from scorelog.services.importers import workbooks

_SPACES = str.maketrans("\u00a0\u2007\u202f", "   ", "\ufeff\u200b\x1a")
# Detection among all encodings misreads half of all small files of names, so these few are tried.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


class Text:
    """A file's decoded lines. They can be read more than once, but by one reader at a time."""

    sheet: str | None = None
    """Its name, if it is a sheet of a workbook."""
    other_sheets: Sequence[str] = ()

    def __init__(self, file: IO[bytes], encoding: str | None = None) -> None:
        if _peek(file).startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
            encoding = None  # The file says what it is.
        chosen = encoding or _likeliest_encoding(file.read())
        self.assumed_encoding = "Windows-1252" if not encoding and chosen == "cp1252" else None
        """Set if the file is not Unicode, so that its accents may have been misread."""
        try:
            self._text = io.TextIOWrapper(file, encoding=chosen)
            self.line_count = sum(1 for _ in self.lines())
        except UnicodeError:
            raise _not_text(f"in {chosen}") from None
        except (LookupError, ValueError):
            raise Malformed(
                f'"{chosen}" is not an encoding. Examples: utf-8, windows-1250, shift_jis.',
                code="unknown_encoding",
                given=chosen,
            ) from None

    def lines(self) -> Iterator[str]:
        self._text.seek(0)
        for line in iter(partial(self._text.readline, limits.MIB), ""):
            if len(line) == limits.MIB:
                detail = "The file has a line of over a million characters."
                raise limits.over(limits.MIB, detail, code="line_too_long")
            plain = line.isascii() and "\x1a" not in line
            yield line if plain else unicodedata.normalize("NFC", line.translate(_SPACES))


@contextmanager
def text_of(
    file: IO[bytes],
    encoding: str | None = None,
    sheet: str | None = None,
    is_wanted: Callable[[Text], object] = bool,
) -> Iterator[Text]:
    """Open a file as text: of a workbook the named `sheet`, or else the first that `is_wanted`."""
    with ExitStack() as stack:
        if _peek(file).startswith(b"\x1f\x8b"):
            packed, file = file, stack.enter_context(TemporaryFile())
            _unpack(packed, file)
        if not _peek(file).startswith(workbooks.SIGNATURES):
            if sheet:
                detail = "The option sheet does not apply: this is not a workbook."
                raise Malformed(detail, code="option_does_not_apply", option="sheet")
            yield Text(file, encoding)
            return
        sheets = stack.enter_context(workbooks.sheets_of(file))

        def read(name: str) -> Text:
            text = Text(stack.enter_context(sheets[name].open("rb")), "utf-8")
            text.sheet, text.other_sheets = name, [other for other in sheets if other != name]
            return text

        names = [_sheet_named(sheet, list(sheets))] if sheet else list(sheets)
        if not names:
            raise Malformed("The workbook is empty.", code="no_rows")
        yield next(filter(is_wanted, map(read, names)), None) or read(names[0])


def _sheet_named(given: str, names: list[str]) -> str:
    for name in names:
        if name_key(name) == name_key(given):
            return name
    detail = f'The workbook has no sheet "{given}" with anything in it.'
    raise not_among(names, given, detail, code="no_such_sheet")


def _unpack(packed: IO[bytes], into: IO[bytes]) -> None:
    try:
        with gzip.open(packed) as unpacked:
            while chunk := unpacked.read(limits.MIB):
                if into.tell() + into.write(chunk) > limits.IMPORT_BYTES:
                    detail = "Unpacked, it is over {mib} MiB."
                    raise limits.over(limits.IMPORT_BYTES, detail, code="file_too_large")
    except (OSError, EOFError, zlib.error) as error:
        raise Malformed(
            f"The gzip file is damaged: {error}.", code="gzip_damaged", cause=str(error)
        ) from None


def _peek(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    return start


def _likeliest_encoding(data: bytes) -> str:
    """Guess an encoding. Valid UTF-8 is that, though statistics miss one file in a hundred."""
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    unpadded = data.rstrip(b"\0")
    wide = unpadded.count(0) > len(unpadded) // 4
    likely = [fit.encoding for fit in fitting if fit.bom or ("utf_16" in fit.encoding) == wide]
    if not likely:
        raise _not_text("in UTF-8, UTF-16 or Windows-1252")
    return "utf_8" if "utf_8" in likely else likely[0]


def _not_text(how: str) -> Malformed:
    advice = "Name the encoding that it does have with --encoding, or save it as UTF-8."
    return Malformed(f"The file is not text {how}. {advice}", code="not_text")
