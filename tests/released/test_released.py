"""A program written against any release works with this one."""

import json
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from tests.released import surface
from tests.support.files import SAMPLES, findings, saved

RELEASES = {
    file.stem: json.loads(file.read_text()) for file in Path(__file__).parent.glob("*.json")
}


@pytest.fixture(params=RELEASES)
def released(request):
    return RELEASES[request.param]


def takes_all_that(old, new):
    """Whether every call that fits the `old` parameters fits the `new` ones."""

    def by_position(parameters):
        return [name.rstrip("=") for name in parameters if name[0] not in ":*"]

    def optional(parameters):
        return {p.strip(":="): p.endswith("=") or p.startswith("*") for p in parameters}

    before, now = optional(old), optional(new)
    return (
        by_position(new)[: len(by_position(old))] == by_position(old)
        and all(name in now and now[name] >= before[name] for name in before)
        and all(now[name] for name in now.keys() - before.keys())
    )


@pytest.mark.parametrize(
    ("new", "fits"),
    [
        (["a", "b=", ":c="], True),
        (["a=", "b=", "c=", ":d="], True),
        (["b=", "a", ":c="], False),
        (["a", "b", ":c="], False),
        (["a", "b="], False),
        (["a", "b=", ":c=", ":d"], False),
        (["a", ":b=", ":c="], False),
    ],
)
def test_the_comparison_tells_a_break_from_an_addition(new, fits):
    assert takes_all_that(["a", "b=", ":c="], new) == fits


def test_every_name_is_at_its_path_and_takes_its_arguments(released):
    broken = []
    for module, names in released["names"].items():
        for name, old in names.items():
            try:
                found = reduce(getattr, name.split("."), import_module(module))
            except (ImportError, AttributeError) as error:
                broken.append(f"{module}:{name}: {error}")
                continue
            if old and not takes_all_that(old, surface.parameters_of(found)):
                broken.append(f"{module}:{name} takes {surface.parameters_of(found)}, not {old}")
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("part", [surface.commands, surface.routes])
def test_commands_and_routes_take_what_they_took(released, part):
    now, before = part(), released[part.__name__]
    assert [name for name in before if not takes_all_that(before[name], now[name])] == []


@pytest.mark.parametrize("part", [surface.schemas, surface.jobs, surface.events])
def test_no_field_job_or_event_is_gone(released, part):
    now, before = part(), released[part.__name__]
    assert {name: lost for name in before if (lost := {*before[name]} - {*now[name]})} == {}


DOUBLES = {"players": ["Ann/Amy", "Bea/Bo"], "format": "fast4", "first_server": 2}


@pytest.mark.parametrize(
    ("rows", "options", "id"),
    [
        (SAMPLES["pbp"], {}, "tennis-63b4e719344be0ef"),
        (SAMPLES["slam"], {}, "tennis-225f11a52177015e"),
        (SAMPLES["sheet"], {}, "tennis-374408960acaee62"),
        ([["winner", "how", "serve"], ["2", "ace", "2"]], DOUBLES, "tennis-04527e7c66d1dccd"),
        (SAMPLES["deals"], {}, "poker-6f7d7a6905bdd6f4"),
        (SAMPLES["deals"], {"rules": "razz"}, "poker-056ef34b45a5b8e1"),
        (SAMPLES["rolls"], {}, "dice-f83905566c424704"),
    ],
)
def test_imported_games_keep_their_ids(rows, options, id):
    """Otherwise a file that was imported before an upgrade would be stored again after it."""
    assert findings(saved(rows), **options)[0].id == id
