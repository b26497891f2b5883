"""The files in which a private Redis server keeps every write."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from scorelog.services.base import disk


class AppendOnlyFiles:
    def __init__(self, folder: Path, program: str) -> None:
        self.folder = folder
        self._program = program
        self._checker = Path(program).name.replace("-server", "-check-aof")
        self._manifest = folder / "appendonlydir" / "appendonly.aof.manifest"

    def make_private(self) -> None:
        """Let only their owner read the files, which hold the seeds of games in play."""
        with disk.writing_to(self.folder):
            self.folder.mkdir(exist_ok=True)
            for path in (self.folder, *self.folder.rglob("*")):
                path.chmod(0o700 if path.is_dir() else 0o600)

    def begin_with_a_snapshot(self) -> bool:
        return any(
            file.suffix != ".aof" or _start_of(file) == b"REDIS" for file in self._listed("b")
        )

    def mend_tail(self) -> None:
        """Cut off a torn end and keep a copy. Redis itself would keep none, and stop at NULs."""
        for file in self._listed("i")[-1:]:
            end, last_bytes = _end_before_nuls(file)
            if end < file.stat().st_size or (end and last_bytes != b"\r\n"):
                disk.keep_tail(file, min(end, self._whole_up_to(file)), self.folder / file.name)
                os.truncate(file, end)

    def command_to_cut(self) -> str:
        return shlex.join([self._checker, "--fix", str(self._manifest)])

    def _listed(self, type: str) -> list[Path]:
        text = self._manifest.read_text(errors="replace") if self._manifest.exists() else ""
        names = re.findall(rf"^file (\S+) seq \d+ type {type}", text, re.MULTILINE)
        return list(filter(Path.exists, map(self._manifest.with_name, names)))

    def _whole_up_to(self, file: Path) -> int:
        """Ask how much of a file is whole. Called by its checker's name, the server is that too."""
        command = [self._checker, str(file)]
        said = subprocess.run(command, executable=self._program, capture_output=True, check=False)
        found = re.search(rb"ok_up_to=(\d+)", said.stdout)
        return int(found[1]) if found else 0


def _start_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(5)


def _end_before_nuls(file: Path) -> tuple[int, bytes]:
    """Return where a file would end without its trailing NULs, and its last two bytes then."""
    with file.open("rb") as opened:
        end = opened.seek(0, os.SEEK_END)
        while end:
            start = opened.seek(max(0, end - 65_536))
            kept = opened.read(end - start).rstrip(b"\0")
            end = start + len(kept)
            if kept:
                break
        opened.seek(max(0, end - 2))
        return end, opened.read(min(end, 2))
