"""How an error travels as a problem document, for the service, its jobs and its client alike."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from scorelog.domain import errors

STATUSES: dict[type[errors.ScorelogError], int] = {
    errors.Unidentified: 401,
    errors.NotAllowed: 403,
    errors.NotFound: 404,
    errors.Refused: 409,
    errors.TooLarge: 413,
    errors.Malformed: 422,
    errors.Unreadable: 500,
    errors.Unavailable: 503,
}
_ERRORS = {status: error for error, status in STATUSES.items()}


def as_document(error: errors.ScorelogError, status: int | None = None) -> dict[str, Any]:
    status = status or next((s for kind, s in STATUSES.items() if isinstance(error, kind)), 500)
    document = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": str(error),
        "code": error.code,
        "params": error.params,
        "errors": error.errors,
        **({"progress": error.progress} if error.progress else {}),
    }
    # A parameter that is no JSON value must not turn a refusal into a crash.
    plain: dict[str, Any] = json.loads(json.dumps(document, default=str))
    return plain


def as_error(
    document: Mapping[str, Any], kind: type[errors.ScorelogError] | None = None
) -> errors.ScorelogError:
    """Rebuild the error that a problem document describes, as its own class or else as `kind`."""
    status, code = document["status"], document.get("code")
    if status == 500 and code in (None, errors.Crashed.code):
        kind = errors.Crashed
    return (kind or _ERRORS.get(status, errors.Refused))(
        document["detail"],
        code=code,
        errors=document.get("errors", ()),
        progress=document.get("progress"),
        **document.get("params", {}),
    )
