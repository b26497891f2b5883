"""Proving that a file or a store holds only what could have been played."""
