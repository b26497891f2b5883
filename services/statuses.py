"""Which HTTP status stands for which error, for the service and its client alike."""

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
