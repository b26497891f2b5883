"""Reading an export, a receipt or a journal from start to end."""

import gzip
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from hashlib import sha256
from typing import IO, cast

from scorelog.domain.errors import Unreadable
from scorelog.services.base import limits
from scorelog.services.store import lines
from scorelog.services.store.event_store import Append
from scorelog.services.verification.signatures import Note, statement

LONGEST_LINE = 64 * limits.MIB
"""The longest that can be stored, 10,000 showdowns of ten longest names, is just under it."""


class BackupFile:
    def __init__(self, file: IO[bytes]) -> None:
        packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        self._file = cast(IO[bytes], gzip.GzipFile(fileobj=file, mode="rb")) if packed else file
        self.content = lines.read_header(next(self._lines(), b""), "The file")
        self.note: Note | None = None
        """What was signed, if anything. It is known once the appends have been read."""
        self.is_torn = False

    def appends(self) -> Iterator[tuple[int, Append]]:
        """Yield appends with their line numbers. A cut or altered file raises by its end."""
        digest, events, ended = sha256(), 0, self.content == "journal"
        for number, text in enumerate(self._lines(), 1):
            if self.content == "journal":
                if not text.endswith(b"\n") and not (text := lines.whole_line_in(text)):
                    self.is_torn = True
                    return
            elif ended and not text.strip():
                continue
            elif ended:
                detail = f"Line {number} comes after the file's last line."
                raise Unreadable(detail, code="line_after_end", line=number)
            elif not text.endswith(b"\n") and not (text := lines.whole_line_in(text)):
                break
            elif text.startswith(lines.FOOTER_START):
                self._read_footer(text, number, events, digest.hexdigest())
                ended = True
                continue
            digest.update(text)
            if number > 1:
                append = lines.read_append(text, f"Line {number}")
                events += len(append.records)
                yield number, append
        if not ended:
            raise Unreadable(
                f"The file is cut off after {events:,} events: its last line is missing.",
                code="file_cut_off",
                events=events,
            )

    def _read_footer(self, text: bytes, number: int, events: int, digest: str) -> None:
        signature = lines.signature_in(text)
        if text != lines.footer(events, digest, signature):
            detail = f"The count or digest on line {number} does not fit the file."
            if digest.encode() in text:
                detail = f"Line {number} was edited: its digest fits, but not its count or form."
            raise Unreadable(detail, code="wrong_digest", line=number)
        if signature is not None:
            self.note = Note.parse(signature)
            if not self.note or self.note.text != statement(self.content, events, digest):
                detail = f"The signature on line {number} is damaged, or was made for another file."
                raise Unreadable(detail, code="wrong_signature", line=number)

    def _lines(self) -> Iterator[bytes]:
        """Yield lines without an editor's line ends or byte order mark, which no digest covers."""
        try:
            self._file.seek(0)
            if self._file.read(len(BOM_UTF8)) != BOM_UTF8:
                self._file.seek(0)
            while text := self._file.readline(LONGEST_LINE):
                if len(text) == LONGEST_LINE:
                    detail = f"The file has a line of over {LONGEST_LINE // limits.MIB} MiB."
                    raise Unreadable(detail, code="line_too_long", limit=LONGEST_LINE)
                yield text[:-2] + b"\n" if text.endswith(b"\r\n") else text
        except (OSError, EOFError, zlib.error) as error:
            raise Unreadable(
                f"The file cannot be read to its end: {error}.",
                code="file_unreadable",
                cause=str(error),
            ) from None
