"""Writing rows as Parquet, which takes the optional pyarrow."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from itertools import chain, islice
from typing import IO, Any

from scorelog.domain.errors import Unavailable

ROWS_A_GROUP = 20_000
_TYPES = {"integer": "int64", "number": "float64", "boolean": "bool", "date": "date32"}


def write_parquet(
    rows: Iterator[dict[str, Any]], columns: Mapping[str, str], out: IO[bytes]
) -> None:
    try:
        arrow, parquet = import_module("pyarrow"), import_module("pyarrow.parquet")
    except ImportError:
        detail = (
            "Parquet needs pyarrow. Install scorelog's extra `parquet`, or `pip install pyarrow`."
        )
        raise Unavailable(detail, code="parquet_missing") from None
    first = list(islice(rows, 1))
    # A competition's table also has a column for each thing that its game counts.
    columns = {name: columns.get(name, "integer") for name in (first[0] if first else columns)}
    rows = chain(first, rows)
    schema = arrow.schema({name: _TYPES.get(type, "string") for name, type in columns.items()})
    with parquet.ParquetWriter(out, schema) as writer:
        while group := list(islice(rows, ROWS_A_GROUP)):
            writer.write_table(arrow.Table.from_pylist(group).cast(schema))
