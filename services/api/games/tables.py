"""Tables of games, points, showdowns and rolls."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from scorelog.services.api.games.filters import filters_in
from scorelog.services.api.http.bodies import download
from scorelog.services.api.http.schemas import Page, gives_a_file
from scorelog.services.api.serving.service import service_of
from scorelog.services.projections.views.finding import Filters
from scorelog.services.tables.rows import ColumnType, as_csv, as_json_lines, every_table, read_table

router = APIRouter(tags=["tables"])

Chosen = Annotated[Filters, Query()]
"""It documents the filters and refuses any other. FastAPI reads only the last of a repeated one."""


class TableShape(BaseModel):
    name: str
    columns: dict[str, ColumnType]


@router.get("/tables")
def list_tables(request: Request) -> Page[TableShape]:
    tables = every_table(service_of(request).backend.plugins).values()
    return Page(items=[TableShape(name=t.name, columns=t.all_columns) for t in tables], next=None)


@router.get("/tables/{name}.csv", **gives_a_file("text/csv"))
def export_table(request: Request, name: str, filters: Chosen) -> Response:
    """Write a table as CSV, for the games that `GET /games` lists with these filters."""
    service = service_of(request)
    chunks = as_csv(*read_table(service.backend, name, filters_in(request)))
    return download(service.reading.stream(request, "/tables", chunks), f"{name}.csv", "text/csv")


@router.get("/tables/{name}.jsonl", **gives_a_file("application/jsonl"))
def export_table_as_json(request: Request, name: str, filters: Chosen) -> Response:
    """Write a table as an object a line, with nothing changed for a spreadsheet's sake."""
    service = service_of(request)
    chunks = as_json_lines(read_table(service.backend, name, filters_in(request))[1])
    return download(service.reading.stream(request, "/tables", chunks), f"{name}.jsonl")
