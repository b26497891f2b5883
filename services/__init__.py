"""The event store, the projections, and the ways in and out of them."""

from scorelog import forwards

forwards.install()
