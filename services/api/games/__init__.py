"""The routes of games: commands, views, events, the feed, lists and tables."""
