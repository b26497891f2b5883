"""All that a program can be written against, read from the installed scorelog.

`python -m tests.released.surface NAME` records it in `NAME.json` beside this file, at a release.
"""

import inspect
import json
import re
import sys
import tempfile
from enum import Enum
from functools import cache
from importlib import import_module
from pathlib import Path

import typer

from scorelog.services import backend
from scorelog.services.api.app import create_app
from scorelog.services.api.serving.service import Service

_MARKS = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": ":"}


def parameters_of(callable):
    """In order. `:` marks a keyword-only one, and `=` one that may be left out."""
    if inspect.isclass(callable) and issubclass(callable, Enum):
        return []
    if hasattr(callable, "model_rebuild"):
        callable.model_rebuild()
    try:
        found = inspect.signature(callable).parameters.values()
    except ValueError:  # It has the constructor of a built-in type.
        return []
    return [
        f"{_MARKS.get(p.kind.name, '')}{p.name}{'=' * (p.default is not p.empty)}" for p in found
    ]


def declared():
    """For each module that the manual's page of the public API lists, its names there."""
    page = (Path(__file__).parents[2] / "docs/public-api.md").read_text()
    sections = re.findall(r"^## .*`(scorelog[\w.]+)`\n((?:(?!## ).*\n)*)", page, re.MULTILINE)
    return {module: re.findall(r"`(\w+)[`(]", text) for module, text in sections}


def names():
    """For each public module, its public names. A function, class or method has its parameters."""
    found = {}
    for path, words in declared().items():
        module, found[path] = import_module(path), {}
        for name in (word for word in words if hasattr(module, word)):
            found[path][name] = _parameters_if_any(member := getattr(module, name))
            for method in (w for w in words if inspect.isclass(member) and w in vars(member)):
                found[path][f"{name}.{method}"] = _parameters_if_any(getattr(member, method))
    return found


def _parameters_if_any(member):
    return parameters_of(member) if callable(member) else None


def commands():
    """For each command, its arguments in order and then its flags and variables."""

    def walk(command, path):
        options = [p for p in command.params if p.param_type_name == "option"]
        yield (
            " ".join(path),
            [
                *(p.name + "=" * (not p.required) for p in command.params if p not in options),
                *(f":{flag}=" for p in options for flag in (*p.opts, *p.secondary_opts)),
                *(f":{p.envvar}=" for p in options if p.envvar),
            ],
        )
        for name, child in getattr(command, "commands", {}).items():
            yield from walk(child, (*path, name))

    return dict(walk(typer.main.get_command(import_module("scorelog.cli.main").app), ["scorelog"]))


@cache
def _openapi():
    with tempfile.TemporaryDirectory() as folder:
        return create_app(Service(backend.in_process(Path(folder, "journal")))).openapi()


def routes():
    return {
        f"{method.upper()} {path}": [
            f":{p['name']}{'=' * (not p.get('required'))}" for p in route.get("parameters", ())
        ]
        for path, methods in _openapi()["paths"].items()
        for method, route in methods.items()
    }


def schemas():
    """The fields of every request and reply."""
    found = _openapi()["components"]["schemas"]
    return {
        name: [*schema["properties"]] for name, schema in found.items() if "properties" in schema
    }


def jobs():
    allowed = import_module("scorelog.workers.guard").ALLOWED
    return {queue: sorted(names) for queue, names in allowed.items()}


def events():
    kinds = import_module("scorelog.domain.registry").STREAM_KINDS
    return {
        f"{kind} {name}": [*event.model_fields]
        for kind, game in kinds.items()
        for name, event in game.event_types.items()
    }


def _one_a_line(value, depth):
    if not depth:
        return json.dumps(value)
    lines = (f"{json.dumps(name)}: {_one_a_line(item, depth - 1)}" for name, item in value.items())
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    parts = {part.__name__: part() for part in (names, commands, routes, schemas, jobs, events)}
    Path(__file__).with_name(f"{sys.argv[1]}.json").write_text(_one_a_line(parts, 2) + "\n")
