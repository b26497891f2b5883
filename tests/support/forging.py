"""Files as a forger would write them: any events, with every hash and the digest made to fit."""

import json
from hashlib import sha256

from scorelog.services.store import lines
from scorelog.services.store.event_store import Append
from scorelog.services.store.records import GENESIS, Record, chain

AT = "2026-05-23T14:03:07.120000Z"


def bodies_in(data):
    return [e["body"] for line in data.splitlines()[1:-1] for e in json.loads(line)["events"]]


def event(type, command=None, **data):
    """A function from the event's version to its body."""
    return lambda version: json.dumps(
        {"at": AT, "command": command or version, "type": type, "schema": 1, "data": data},
        separators=(",", ":"),
    )


def forged(bodies, content="receipt", stream="m", signature=None, **fields):
    text, previous = lines.header(content), GENESIS
    for version, body in enumerate(bodies, 1):
        body = (body(version) if callable(body) else body).encode()
        record = Record(version, body, chain(previous, stream, version, body))
        append = Append(stream, f"c{version}", "0f", previous, [record], f"{version}-0")
        text += lines.append_line(append._replace(**fields))
        previous = record.hash
    digest = sha256(text).hexdigest()
    return text + lines.footer(len(bodies), digest, signature and signature(len(bodies), digest))
