"""The local stack: Redis, workers and the API, started and stopped together."""
