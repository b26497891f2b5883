"""A disk of our own, which can be filled without touching the machine's."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from tests.support import needs

_HOLD = """mount -t tmpfs -o size=4g tmpfs "$0" && echo &&
while read size; do mount -o remount,size="$size" "$0"; echo; done"""


class SmallDisk:
    """It is mounted in a namespace that ends with the process which holds it."""

    def __init__(self, folder):
        folder.mkdir(parents=True)
        command = [needs.mount_namespaces(), "-rm", "sh", "-c", _HOLD, folder]
        self._holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._holder.stdout.readline()
        self.path = Path(f"/proc/{self._holder.pid}/root{folder}")

    def fill(self):
        self._resize(shutil.disk_usage(self.path).used + (16 << 20))
        with suppress(OSError), (self.path / "ballast").open("wb", buffering=0) as ballast:
            while True:
                ballast.write(bytes(1 << 16))

    def make_room(self):
        self._resize("4g")
        (self.path / "ballast").unlink()

    def _resize(self, size):
        self._holder.stdin.write(f"{size}\n".encode())
        self._holder.stdin.flush()
        self._holder.stdout.readline()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._holder.communicate()
