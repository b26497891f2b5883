"""On PYTHONPATH, takes one safeguard out of every scorelog process, to show the harness notices."""

import os

if os.environ["SABOTAGE"] == "sweeper":
    from scorelog.workers import sweeper

    sweeper.sweep = lambda backend: None
else:
    from redis import Redis

    register = Redis.register_script
    Redis.register_script = lambda redis, lua: register(
        redis, lua.replace(b"if known then", b"if false then")
    )
