"""The web page and the API's reference, served from the bundle that `web/` builds."""

import gzip
from functools import lru_cache
from mimetypes import guess_type
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, HTMLResponse

from scorelog.domain.errors import NotFound

BUNDLE = Path(__file__).parent / "page"
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'"
)
NO_PAGE = """<!doctype html><html lang="en"><title>scorelog</title>
<h1>scorelog is running, without its page</h1>
<p>It was installed from source on a machine with no Node.js. Install Node.js 20.19 or newer
and install scorelog again, or install a wheel, which holds the page.
<p>The command line works, and so does <a href="/docs">the API</a>.
"""

router = APIRouter(include_in_schema=False)


@router.get("/")
@router.get("/dice")
@router.get("/players")
@router.get("/new/{rest:path}")
@router.get("/games/{rest:path}")
def read_page() -> Response:
    headers = {"Content-Security-Policy": POLICY, "Cache-Control": "no-cache"}
    if not (BUNDLE / "index.html").exists():
        return HTMLResponse(NO_PAGE, headers=headers)
    return FileResponse(BUNDLE / "index.html", headers=headers)


@router.get("/assets/{name}")
def read_asset(request: Request, name: str) -> Response:
    file = next((file for file in BUNDLE.glob("assets/*") if file.name == name), None)
    if file is None:
        raise NotFound("The page has no such file.", code="no_such_asset")
    headers = {"Cache-Control": "max-age=86400", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return FileResponse(file, headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed(file), media_type=guess_type(name)[0], headers=headers)


@lru_cache(maxsize=16)
def _compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes())


@router.get("/docs")
def read_docs(request: Request) -> Response:
    bundled = {
        "swagger_js_url": "/assets/swagger-ui-bundle.js",
        "swagger_css_url": "/assets/swagger-ui.css",
        "swagger_favicon_url": "/assets/favicon.svg",
    }
    sources = bundled if BUNDLE.exists() else {}
    return get_swagger_ui_html(openapi_url="/openapi.json", title="scorelog API", **sources)  # type: ignore[arg-type]
