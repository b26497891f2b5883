"""Simulated tennis: one match stored as events, or many counted."""

from random import Random, SystemRandom
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic_core import from_json

from scorelog.domain.directory import Directory
from scorelog.domain.errors import Malformed, choose_from
from scorelog.domain.messages import Value
from scorelog.domain.players import Name, Player, Skill
from scorelog.domain.tennis.commands import FormatCode, OpenMatch, ScorePoint
from scorelog.domain.tennis.formats import parse_format
from scorelog.domain.tennis.simulation import SKILLS, point_chance, simulate
from scorelog.plugins import LongJob
from scorelog.services.base.pacing import Progress
from scorelog.services.commands import requests
from scorelog.services.commands.writer import Writer
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.players import RegisteredPlayers, find_player

MOST_SIMULATIONS = 1_000_000


class Simulate(Value):
    type: Literal["simulate"] = "simulate"
    players: tuple[Name, Name] = Field(description="Two skills or registered players.")
    format: FormatCode = "GAME"
    seed: int | None = Field(default=None, ge=0, lt=2**53)
    count: Annotated[int, Field(ge=1, le=MOST_SIMULATIONS)] | None = Field(
        default=None, description="Play this many, report the shares, and store no game."
    )


def contestants(store: EventStore, job: Simulate) -> list[tuple[Player, Skill]]:
    found: list[tuple[Player, Skill]] = []
    for number, text in enumerate(job.players, 1):
        is_skill = text.lower() in SKILLS
        directory = Directory() if is_skill else RegisteredPlayers(store).directory()
        player = find_player(store, directory.find(text) if directory.called(text) else text)
        skill = player.skill or next((skill for skill in SKILLS if skill == text.lower()), None)
        if skill is None:
            raise Malformed(
                f'"{text}" is not a registered player or a skill. {choose_from(text, SKILLS)}',
                code="unknown_contestant",
                given=text,
                known=list(SKILLS),
            )
        if not player.id:
            twins = job.players[0].lower() == job.players[1].lower()
            player = Player(name=f"{skill} {number}" if twins else skill)
        found.append((player, skill))
    return found


def run_simulation(
    store: EventStore, writer: Writer, job: Simulate, command_id: str, progress: Progress
) -> Any:
    (one, skill), (two, opposing) = contestants(store, job)
    chance, format = point_chance(skill, opposing), parse_format(job.format)
    seed = SystemRandom().randrange(10**9) if job.seed is None else job.seed
    random = Random(seed)
    if job.count is None:
        opening = OpenMatch(
            players=((one.id or one.name,), (two.id or two.name,)),
            format=job.format,
            serve_chances=(chance, point_chance(opposing, skill)),
            title=f"Simulation, seed {seed}",
            simulated=True,
        )
        points = [ScorePoint(winner=winner) for winner in simulate(format, chance, random)]
        request = requests.to_record(requests.new_game_id(), opening, points, command_id)
        return from_json(writer.reply(writer.write(request)))

    wins = [0, 0]
    for played in range(job.count):
        *_, winner = simulate(format, chance, random)
        wins[winner - 1] += 1
        progress(played + 1, job.count)
    return {
        "players": [one.name, two.name],
        "format": job.format,
        "seed": seed,
        "count": job.count,
        "wins": wins,
        "shares": [won / job.count for won in wins],
    }


SIMULATE = LongJob(
    request=Simulate,
    run=lambda job, work: run_simulation(
        work.backend.store, work.writer, job, work.id, work.progress
    ),
    check=lambda job, backend: contestants(backend.store, job),
)
