"""How routes reach the store without holding up the event loop."""
