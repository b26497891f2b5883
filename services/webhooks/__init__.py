"""Webhooks: telling the operator's endpoints of each change of a game's outcome."""
