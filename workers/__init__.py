"""RQ jobs, the workers that run them, and the sweeper."""

from scorelog import forwards

forwards.install()
