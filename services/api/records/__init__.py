"""The routes of what is known across games: players and projections."""
