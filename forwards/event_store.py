"""The module in which `EventStore` was the store on Redis, and not yet the contract of both."""

from scorelog.services.store import event_store, journal, redis

_NAMES = vars(redis) | vars(event_store)
globals().update({name: value for name, value in _NAMES.items() if not name.startswith("_")})

EventStore, Receipt = redis.RedisEventStore, event_store.StoredCommand
EventStore.register(journal.JournaledStore)  # It was a subclass.
