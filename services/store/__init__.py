"""Events in Redis streams: the only truth. docs/stored-format.md describes the bytes."""
