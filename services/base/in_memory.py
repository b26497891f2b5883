"""The Redis inside the process, which holds marks, views and queues beside a journal."""

from typing import Any

from fakeredis import FakeRedis


class InMemoryRedis(FakeRedis):
    def blmove(
        self,
        first_list: Any,
        second_list: Any,
        timeout: Any,
        src: str = "LEFT",
        dest: str = "RIGHT",
    ) -> Any:
        """Wait for an element. fakeredis's own returns at once, so idle workers would fill a core.

        The two steps are not atomic, which only a crash could show, and that loses every list.
        """
        taken: Any = (self.blpop if src == "LEFT" else self.brpop)([first_list], timeout)
        if taken:
            (self.lpush if dest == "LEFT" else self.rpush)(second_list, taken[1])
        return taken and taken[1]
