"""Looking for a name in every byte that a store keeps."""

import base64
import json
import re
import zlib
from contextlib import suppress

_READ = {
    b"string": ["GET"],
    b"hash": ["HGETALL"],
    b"set": ["SMEMBERS"],
    b"zset": ["ZRANGE", 0, -1],
    b"list": ["LRANGE", 0, -1],
    b"stream": ["XRANGE", "-", "+"],
}


def holds(data, *names):
    """Whether bytes have any of the names, in any case, also as JSON escapes them."""
    text = data.decode(errors="replace").casefold()
    spellings = {it.casefold() for name in names for it in (name, json.dumps(name)[1:-1])}
    # Three letters turn up in any hash, so a name must be a word.
    return any(re.search(rf"(?<![^\W\d_]){re.escape(it)}(?![^\W\d_])", text) for it in spellings)


def _leaves(value):
    if isinstance(value, dict | list | tuple | set):
        for part in value.items() if isinstance(value, dict) else value:
            yield from _leaves(part)
    elif isinstance(value, bytes):
        yield value
        for unpack in (
            zlib.decompress,
            lambda it: zlib.decompress(it.split(b"\n", 2)[-1]),  # A view.
            base64.b64decode,
            lambda it: zlib.decompress(base64.b64decode(it)),
        ):
            with suppress(ValueError, zlib.error):
                yield unpack(value)


def keys_holding(redis, *names):
    found = []
    for key in redis.scan_iter(count=10**6):
        command, *more = _READ.get(redis.type(key), ["GET"])
        if any(
            holds(it, *names) for it in _leaves([key, redis.execute_command(command, key, *more)])
        ):
            found.append(key.decode())
    return found


def files_holding(folder, *names):
    return [
        path.name
        for path in folder.rglob("*")
        if path.is_file() and holds(path.read_bytes(), *names)
    ]
