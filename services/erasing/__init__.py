"""Erasing a person: planning it, rewriting their streams, and clearing away the traces."""
