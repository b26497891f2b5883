"""The query service: HTTP on FastAPI."""
