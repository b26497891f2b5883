"""The web page and the API's reference, served from the bundle that `web/` builds."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, HTMLResponse
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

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


def read_page() -> Response:
    headers = {"Content-Security-Policy": POLICY, "Cache-Control": "no-cache"}
    if not (BUNDLE / "index.html").exists():
        return HTMLResponse(NO_PAGE, headers=headers)
    return FileResponse(BUNDLE / "index.html", headers=headers)


for _path in ("", "dice", "equity", "players", "season", "me"):
    router.add_api_route(f"/{_path}", read_page)
for _path in ("players", "season", "new", "games", "competitions"):
    router.add_api_route(f"/{_path}/{{rest:path}}", read_page)


@router.get("/offline.js")
def read_service_worker() -> Response:
    """Serve the service worker at the root, since it covers only what lies below it."""
    if not (BUNDLE / "offline.js").exists():
        return Response(status_code=404)
    return FileResponse(BUNDLE / "offline.js", headers={"Cache-Control": "no-cache"})


def assets() -> ASGIApp:
    """Serve the bundle's files. With no bundle there are none, and each is a 404."""
    folder = BUNDLE / "assets"
    # An editable install links each file.
    files = StaticFiles(directory=folder if folder.exists() else None, follow_symlink=True)
    return GZipMiddleware(files, compresslevel=6, thread_minimum_size=0)


@router.get("/docs")
def read_docs(request: Request) -> Response:
    bundled = {
        "swagger_js_url": "/assets/swagger-ui-bundle.js",
        "swagger_css_url": "/assets/swagger-ui.css",
        "swagger_favicon_url": "/assets/favicon.svg",
    }
    sources = bundled if BUNDLE.exists() else {}
    return get_swagger_ui_html(openapi_url="/openapi.json", title="scorelog API", **sources)  # type: ignore[arg-type]
