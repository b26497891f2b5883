"""Each game's own projection: its view, its checkpoint and its places in the lists."""
