"""The manual's page of the public API is the whole of it, and the manual needs no more."""

import re
import subprocess
import sys
from importlib import import_module

import pytest
from fastapi import APIRouter, Depends
from fastapi.testclient import TestClient

from scorelog import plugins
from scorelog.plugins import NotFound, store_of
from scorelog.services import backend
from scorelog.services.api.app import create_app
from scorelog.services.api.serving.service import Service
from scorelog.services.base.plugins import Plugins
from scorelog.services.client import Client
from tests.manual.test_examples import PAGES
from tests.released import surface
from tests.support.store import Store
from tests.support.stories import UNDO, match, points

DECLARED = surface.declared()


def test_the_page_lists_all_that_a_plugin_can_import_and_every_method_of_the_client():
    recorded = surface.names()
    assert {name for name in recorded["scorelog.plugins"] if "." not in name} == {*plugins.__all__}
    methods = {f"Client.{name}" for name in vars(Client) if not name.startswith("_")}
    assert methods <= recorded["scorelog.services.client"].keys()
    assert all(recorded.values())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_examples_import_only_public_names(page):
    for module, names in re.findall(r"^from (scorelog\S*) import (.*)", page.read_text(), re.M):
        for name in names.split(", "):
            assert f"{module}.{name}" in DECLARED or name in DECLARED[module], name
            assert hasattr(import_module(module), name) or import_module(f"{module}.{name}")


def test_declaring_a_plugin_imports_nothing_slow():
    program = "import sys; from scorelog.plugins import Plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"fastapi", "redis", "rq", "pydantic", "numpy"}.isdisjoint(loaded)


def test_a_plugins_view_of_the_store_reads_games_and_no_players(tmp_path):
    store = Store(backend.in_process(tmp_path / "journal"))
    ann = store.register("Ann")
    store.open(match(), id="m", commands=[*points("11"), UNDO])
    view = store_of(store.backend)
    assert (list(view.ids()), view.version("m"), view.version(f"player:{ann}")) == (["m"], 4, 0)
    assert (view.game("m").view.call, view.game("m").players[0].id) == ("Fifteen-Love", ann)
    with pytest.raises(NotFound):
        view.game("nope")


def test_a_route_can_depend_on_the_token(tmp_path):
    router = APIRouter()
    router.post("/club", dependencies=[Depends(plugins.require_token)])(lambda: "in")
    served = backend.in_process(tmp_path / "j", Plugins({"club": plugins.Plugin(routes=[router])}))
    http = TestClient(create_app(Service(served, token="t")))
    assert http.post("/api/v1/club").status_code == 401
    assert http.post("/api/v1/club", headers={"Authorization": "Bearer t"}).json() == "in"
    assert "/api/v1/club" in http.get("/openapi.json").json()["paths"]
