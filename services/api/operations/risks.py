"""What an operator should hear of before it costs an event or a delay."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import Field
from redis import Redis, ResponseError

from scorelog.domain.messages import Value
from scorelog.services.backend import Backend
from scorelog.services.base.limits import MIB
from scorelog.services.projections.views.store import channel_of
from scorelog.services.queues import SUSPENDED, is_suspended
from scorelog.services.store.journal import JournaledStore

NEARLY_FULL = 0.8
LITTLE_ROOM = 100 * MIB


class Memory(Value):
    used: int = Field(description="Bytes.")
    limit: int = Field(description="Redis's maxmemory, or else all that its machine has.")


def memory_of(redis: Redis) -> Memory | None:
    with suppress(ResponseError, KeyError):
        info: Any = redis.info("memory")
        return Memory(
            used=info["used_memory"], limit=info["maxmemory"] or info["total_system_memory"]
        )
    return None


def risks_of(redis: Redis) -> list[str]:
    """Return the ways in which this Redis could lose an event, refuse one or be slow."""
    risks = _risks_of_settings(redis)
    if not _may_use(redis, channel := channel_of(redis)):
        risks.append(
            f"The Redis user may not use the channel {channel}, so live updates are slow. "
            f"Allow it with: ACL SETUSER NAME &{channel} +@pubsub"
        )
    return risks + _risks_of_memory(memory_of(redis)) + [SUSPENDED] * is_suspended(redis)


def _risks_of_memory(memory: Memory | None) -> list[str]:
    if memory is None:
        return [
            "Redis does not answer INFO, so its memory is not watched and nothing warns before it "
            "is full. Allow it with: ACL SETUSER NAME +info"
        ]
    size = f"{memory.limit / MIB:,.0f} MiB of memory"
    if memory.used >= memory.limit > 0:
        return [f"Redis has used all of its {size}, and takes no more events. Give it more."]
    if memory.used > NEARLY_FULL * memory.limit > 0:
        return [
            f"Redis has used over {NEARLY_FULL:.0%} of its {size}, and takes no more events once "
            "it is full. Give it more."
        ]
    return []


def risks_of_disk(folder: Path | None) -> list[str]:
    if folder and shutil.disk_usage(folder).free < LITTLE_ROOM:
        return [f"The disk that holds {folder} has under {LITTLE_ROOM // MIB} MiB left."]
    return []


def _risks_of_settings(redis: Redis) -> list[str]:
    try:
        found: Any = redis.config_get("maxmemory-policy", "appendonly", "appendfsync")
    except ResponseError:
        return ["Redis does not show its settings. Check that it syncs and does not evict."]
    risks = []
    if (policy := found.get("maxmemory-policy")) != "noeviction":
        risks.append(f"Redis may evict data ({policy}). Set maxmemory-policy to noeviction.")
    if (found.get("appendonly"), found.get("appendfsync")) != ("yes", "always"):
        risks.append(
            "Redis does not sync every write, so a crash can lose acknowledged events. "
            "Set appendonly to yes and appendfsync to always."
        )
    return risks


def _may_use(redis: Any, channel: str) -> bool:
    with suppress(ResponseError), redis.pubsub() as subscription:
        redis.publish(channel, "?")  # No stream has this name.
        subscription.subscribe(channel)
        subscription.get_message(timeout=1)
        return True
    return False


def risks_to(backend: Backend) -> list[str]:
    store = backend.store
    own = store.outgrown() if isinstance(store, JournaledStore) else risks_of(backend.redis)
    return own + risks_of_disk(backend.disk)
