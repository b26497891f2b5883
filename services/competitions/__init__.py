"""Competitions: reading them with their games, organising them, and playing their fixtures."""
