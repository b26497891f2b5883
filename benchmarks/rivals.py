"""The peer and the bare floor behind the same web server. Arguments: port, Redis URL, file."""

import sys
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from redis.asyncio import Redis

from benchmarks.peer import Match, peer_at
from scorelog.services.base.plugins import INSTALLED

port, redis, peer = int(sys.argv[1]), Redis.from_url(sys.argv[2]), peer_at(Path(sys.argv[3]))
app = FastAPI()


@app.get("/bare/games/{id}")
async def read_key(id: str) -> Response:
    return Response(await redis.get(f"bare:{id}"), media_type="application/json")


@app.post("/bare/games/{id}/commands")
async def append(id: str, request: Request) -> Response:
    return Response(await redis.xadd(f"bare:stream:{id}", {"e": await request.body()}))


@app.post("/peer/games/{id}/commands")
def submit(id: str, command: dict[str, Any]) -> Response:
    return Response(peer.submit(id, command).view(), media_type="application/json")


@app.post("/peer/games")
def open_match(body: dict[str, Any]) -> None:
    peer.save(Match.open(body.pop("id"), INSTALLED.parse_opening(body)))


uvicorn.run(app, host="127.0.0.1", port=port, access_log=False, log_level="warning")
