"""Projections across games: each follows the feed on its own, with a checkpoint of its own."""
