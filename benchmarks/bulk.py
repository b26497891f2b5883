"""Whole files: import, replay, memory, and what happens at ten times the size."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, seconds
from benchmarks.load import rate, request
from benchmarks.matches import as_json, count_events, matches, pbp_file
from benchmarks.peer import Match, Peer, peer_at
from benchmarks.stacks import await_projections, import_matches, largest_process, port_of, stack
from scorelog.services import queues
from scorelog.services.importers.findings import Found
from tests.support.files import findings
from tests.support.processes import RedisServer

REPLAY = {"type": "replay"}
TURNS = 3


def import_and_replay(folder: Path) -> Iterator[Figure]:
    """The peer's work is cut into parts around scorelog's, since the machine's pace changes."""
    events, peer = count_events(), peer_at(folder / "peer.db")
    with stack(folder) as (redis, service):
        service.client.run(REPLAY)  # Like the peer, its worker then has its code loaded.
        empty = _memory(redis)
        peers_import = seconds(partial(findings, pbp_file()))
        peers_import += seconds(partial(_peer_import, peer, matches()[::2]))
        imported = events / seconds(partial(import_matches, service, 1))
        await_projections(service)
        peers_import += seconds(partial(_peer_import, peer, matches()[1::2]))
        per_event = (_memory(redis) - empty) / events
        cold, replays, peers_replay = peer_at(folder / "peer.db", cached=False), 0.0, 0.0
        for part in range(TURNS):
            replays += seconds(partial(service.client.run, REPLAY))
            peers_replay += seconds(partial(_peer_replay, cold, matches()[part::TURNS]))
        service.child(queues.PROJECTIONS).suspend()
        alone = events / seconds(partial(service.client.run, REPLAY))
    replayed, peer_replayed = TURNS * events / replays, events / peers_replay
    peer_imported = events / peers_import

    yield Figure("Import, scorelog, events/s", imported, at_least=15_000)
    yield Figure("Import, peer, events/s", peer_imported)
    yield Figure("Import, times the peer", imported / peer_imported, at_least=2.5)
    yield Figure("Replay, scorelog, events/s", replayed)
    yield Figure("Replay, one worker alone, events/s", alone, at_least=40_000)
    yield Figure("Replay, peer, events/s", peer_replayed)
    yield Figure("Replay, times the peer", replayed / peer_replayed, at_least=5)
    yield Figure("Replay, one worker alone, times the peer", alone / peer_replayed)
    yield Figure("Replay, times one worker alone", replayed / alone, at_least=1.5)
    yield Figure("Redis memory, imported, bytes an event", per_event, at_most=250)


def live_memory(folder: Path) -> Iterator[Figure]:
    played = [as_json(found) for found in matches()[:200]]
    with stack(folder) as (redis, service):
        empty = _memory(redis)
        scripts = [
            [request("/api/v1/games", opening)]
            + [request(f"/api/v1/games/{opening['id']}/commands", point) for point in points]
            for opening, points in played
        ]
        rate(port_of(service), scripts)
        service.settle()
        await_projections(service)
        redis.client.client_kill_filter(_type="normal")
        used = _memory(redis) - empty
    yield Figure("Redis memory, scored live, bytes an event", used / sum(map(len, scripts)))


def growth(folder: Path) -> Iterator[Figure]:
    """Both stores are up at once, so that their latencies can be taken in turns."""
    with stack(folder / "small") as (_, small), stack(folder / "large") as (_, large):
        sizes = {small: 1, large: 10}
        for name, work in (
            ("import", import_matches),
            ("replay", lambda service, _: service.client.run(REPLAY)),
        ):
            taken = []
            for service, copies in sizes.items():
                taken.append(seconds(partial(work, service, copies)) / copies)
                await_projections(service)
            one, ten = taken
            yield Figure(
                f"Ten times the store: {name}, times the time an event", ten / one, at_most=1.2
            )
        for service in sizes:
            service.client.open("tennis", id="m", players=["Ann", "Bea"], format="GAME")
        point = "/api/v1/games/m/commands"
        for name, messages in (
            ("command", [request(point, {"type": "point", "winner": n}) for n in (1, 2)]),
            ("query", [request("/api/v1/games/m")] * 2),
            ("list", [request("/api/v1/games?kind=tennis&finished=true")] * 2),
        ):
            turns = [
                [rate(port_of(service), [messages * 25]) for service in sizes] for _ in range(15)
            ]
            yield Figure(
                f"Ten times the store: {name}, times the latency",
                median(a / b for a, b in turns),
                at_most=1.2,
            )
        yield Figure(
            "Ten times the store: largest process, MB", largest_process(large), at_most=300
        )


def _peer_import(peer: Peer, games: Iterable[Found]) -> None:
    """The same checks, and as many events a commit."""
    batch = []
    for found in games:
        batch.append(Match.open(found.id, found.opening))
        for point in found.commands:
            batch[-1].score(point)
        if len(batch) == 25:
            peer.save(*batch)
            batch = []
    peer.save(*batch)


def _peer_replay(peer: Peer, games: Iterable[Found]) -> None:
    for found in games:
        peer.match(found.id).view()


def _memory(redis: RedisServer) -> int:
    """Less the buffers of connections and of the append-only file, which come and go."""
    info = redis.client.info("memory")
    return info["used_memory"] - info["mem_clients_normal"] - info["mem_aof_buffer"]
