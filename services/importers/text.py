"""Text as people save it: compressed or not, in any common encoding, with any line ends."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from scorelog.domain.errors import Malformed, TooLarge
from scorelog.services import limits

_SPACES = str.maketrans("\u00a0\u2007\u202f", "   ", "\ufeff\u200b\x1a")
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")


class Text:
    """It can be read more than once, but by one reader at a time."""

    def __init__(self, file: IO[bytes]) -> None:
        self._text = io.TextIOWrapper(file, encoding=_encoding(file))
        self.line_count = 0
        try:
            for _ in self.lines():
                self.line_count += 1
        except UnicodeError:
            raise Malformed("The file is not text in UTF-8, UTF-16 or Windows-1252.") from None

    def lines(self) -> Iterator[str]:
        self._text.seek(0)
        for line in iter(partial(self._text.readline, limits.MIB), ""):
            if len(line) == limits.MIB:
                raise TooLarge(
                    "The file has a line of over a million characters.",
                    code="line_too_long",
                    limit=limits.MIB,
                )
            plain = line.isascii() and "\x1a" not in line
            yield line if plain else unicodedata.normalize("NFC", line.translate(_SPACES))


@contextmanager
def text_of(file: IO[bytes]) -> Iterator[Text]:
    with ExitStack() as stack:
        if _peek(file).startswith(b"\x1f\x8b"):
            packed, file = file, stack.enter_context(TemporaryFile())
            _unpack(packed, file)
        yield Text(file)


def read_text(data: bytes) -> str:
    with text_of(io.BytesIO(data)) as text:
        return "".join(text.lines())


def _unpack(packed: IO[bytes], into: IO[bytes]) -> None:
    try:
        with gzip.open(packed) as unpacked:
            while chunk := unpacked.read(limits.MIB):
                if into.tell() + into.write(chunk) > limits.IMPORT_BYTES:
                    raise TooLarge(
                        f"Unpacked, it is over {limits.IMPORT_BYTES // limits.MIB} MiB.",
                        code="file_too_large",
                        limit=limits.IMPORT_BYTES,
                    )
    except (OSError, EOFError, zlib.error) as error:
        raise Malformed(
            f"The gzip file is damaged: {error}.", code="gzip_damaged", cause=str(error)
        ) from None


def _peek(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(1024)
    file.seek(0)
    return start


def _encoding(file: IO[bytes]) -> str:
    start = _peek(file)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Malformed(
            "This is a workbook or an archive. Save the sheet as CSV, and import that.",
            code="workbook",
        )
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start.count(0) > len(start) // 3:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    has_utf8, has_other = False, False
    for word in (word for line in file if not line.isascii() for word in line.split()):
        try:
            word.decode()
            has_utf8 |= bool(_UTF8_LETTER.search(word))
        except UnicodeDecodeError:
            has_other = True
    if has_utf8 and has_other:
        raise Malformed("The file mixes UTF-8 with another encoding. Save it again as UTF-8.")
    return "cp1252" if has_other else "utf-8"
