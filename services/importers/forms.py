"""The forms of file that plug-ins bring, and telling which of them a file is in."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, cast

from pydantic import Field, create_model

from scorelog.domain.errors import Malformed, not_among
from scorelog.domain.messages import Value
from scorelog.services.base.plugins import Plugins, unique
from scorelog.services.importers.findings import Finding
from scorelog.services.importers.lists import Fit, ListForm, best_fit, read_list
from scorelog.services.importers.tables import Table, column_name, find_table
from scorelog.services.importers.text import Text
from scorelog.services.queues.uploads import UploadId

OpenUpload = Callable[[str], AbstractContextManager[Text]]
Heading = Annotated[str, Field(min_length=1, max_length=200)]


class ImportFile(Value):
    """What every import job has. The forms add options of their own."""

    type: Literal["import"] = "import"
    upload: UploadId = Field(description="From `POST /uploads`.")
    encoding: Annotated[str, Field(min_length=1, max_length=40)] | None = Field(
        default=None, description="Otherwise UTF-8, UTF-16 or Windows-1252 is taken."
    )
    sheet: Heading | None = Field(
        default=None, description="Of a workbook. Otherwise the first in a known form is taken."
    )
    columns: Annotated[dict[Heading, Heading], Field(max_length=50)] | None = Field(
        default=None,
        description="The file's own header for each column that it calls something else.",
        examples=[{"winner": "Point to"}],
    )
    dry_run: bool | None = Field(default=None, description="Only report what would happen.")
    update: bool | None = Field(default=None, description="Rows correct the games that differ.")


@dataclass(frozen=True, kw_only=True)
class _Form:
    description: str
    """It completes "The forms known are: ..."."""
    options: type[Value] = Value
    """Fields that it adds to an import job. Each must default to None."""


@dataclass(frozen=True, kw_only=True)
class TableForm(_Form):
    """A table with a header. Of several forms, the one with most of its columns there reads it."""

    columns: Set[str]
    """Those that it is known by, in lower case with only their letters and digits."""
    read: Callable[[Table, Any, OpenUpload], Iterator[Finding] | None]
    """It is given the table, the job, and a way to open a second upload. None declines."""
    also_reads: Set[str] = frozenset()
    """Its other columns, spelt the same way. `--column` takes these and `columns`."""
    other_names: Set[str] = frozenset()
    """More that `--column` takes. They are too common to show that a table is in this form."""
    may_repeat: Set[str] = frozenset()
    """Those of `columns` that a header may have twice. A row then has the last one's cell."""
    also_takes: Set[str] = frozenset()
    """Options that other forms bring and that it reads too, such as `competition`."""


@dataclass(frozen=True, kw_only=True)
class LineForm(_Form):
    """A list with a command a line, which becomes one game."""

    prepare: Callable[[Any], ListForm]
    """From the job to the way in which its lines are read."""


Form = TableForm | LineForm
_FORMS: Any = TableForm, LineForm


def forms_of(plugins: Plugins) -> list[Form]:
    return [form for _, form in plugins.parts("forms", *_FORMS)]


@cache
def import_request(plugins: Plugins) -> type[ImportFile]:
    """Return the body of an import job, with the options of every form."""
    models = {form.options: plugin for plugin, form in plugins.parts("forms", *_FORMS)}
    models.pop(Value, None)
    owned = [(plugin, model) for model, plugin in models.items()]
    kept = unique("import option", owned, lambda it: it.model_fields, ImportFile.model_fields)
    bases = (*dict.fromkeys(kept.values()), ImportFile)
    return cast(type[ImportFile], create_model("Import", __base__=bases))


def is_in_a_form(text: Text, options: ImportFile, forms: Sequence[Form]) -> bool:
    """Whether a text is in any known form, by which a workbook's sheet is chosen."""
    try:
        return bool(_table_in(text, options, forms) or _list_in(text, options, forms))
    except Malformed as error:
        return error.code != "no_such_column"


def findings_in(
    text: Text, options: ImportFile, forms: Sequence[Form], open_upload: OpenUpload
) -> Iterator[Finding]:
    table, listed = _table_in(text, options, forms), _list_in(text, options, forms)
    tables = [form for form in forms if isinstance(form, TableForm)]
    if table and not (listed and _only_beside_a_list(table, listed[1], tables)):
        header = set(table.columns)
        for form in sorted(tables, key=lambda form: -len(header & form.columns)):
            try:
                found = form.read(table, options, open_upload) if header & form.columns else None
            except Malformed:
                if listed and _may_be_a_title(table):
                    break
                raise
            if found:
                allow_only(options, *form.options.model_fields, *form.also_takes)
                return found
    if listed:
        allow_only(options, *listed[0].options.model_fields)
        return read_list(text, listed[1].form)
    problem = "is in no form that scorelog knows" if text.line_count else "is empty"
    raise Malformed(f"The file {problem}. {known_forms(forms)}", code="unknown_form")


def _table_in(text: Text, options: ImportFile, forms: Sequence[Form]) -> Table | None:
    tables = [form for form in forms if isinstance(form, TableForm)]
    known = sorted(_columns_of(tables).union(*(form.other_names for form in tables)))
    for given in options.columns or ():
        if column_name(given) not in known:
            detail = f'scorelog reads no column "{given}".'
            raise not_among(known, given, detail, code="unknown_column")
    telltales = {name for form in tables for name in form.columns}
    may_repeat = {name for form in tables for name in form.may_repeat}
    return find_table(text, telltales, options.columns, may_repeat)


def _list_in(text: Text, options: ImportFile, forms: Sequence[Form]) -> tuple[Form, Fit] | None:
    lines = [form for form in forms if isinstance(form, LineForm) and not options.columns]
    lists = [form.prepare(options) for form in lines]
    fit = best_fit(text, lists)
    return (lines[lists.index(fit.form)], fit) if fit else None


def _only_beside_a_list(table: Table, fit: Fit, forms: Sequence[TableForm]) -> bool:
    """Whether a header only heads a list, as a column `winner` does beside each deal."""
    headings = fit.margins.headings
    return bool(headings) and headings <= set(table.columns) - _columns_of(forms)


def _may_be_a_title(table: Table) -> bool:
    """Whether a header may be a list's title, as `Player 1, Player 2` is above deals."""
    return len({name.rstrip("0123456789") for name in table.columns if name}) <= 2


def _columns_of(forms: Sequence[TableForm]) -> set[str]:
    return {column for form in forms for column in (*form.columns, *form.also_reads)}


def known_forms(forms: Sequence[Form]) -> str:
    tables_first = sorted(forms, key=lambda form: isinstance(form, LineForm))
    return f"The forms known are: {'; '.join(form.description for form in tables_first)}."


def allow_only(options: Value, *usable: str) -> None:
    """Refuse a job that sets any option besides these and those of every import."""
    for name, value in options:
        if value is not None and name not in (*ImportFile.model_fields, *usable):
            raise Malformed(
                f"The option {name} does not apply to a file of this form.",
                code="option_does_not_apply",
                option=name,
            )
