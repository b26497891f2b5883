# Publishes Redis to this machine alone, so that its programs can enqueue jobs:
#   docker compose -f docker-compose.yml -f docker-compose.jobs.yml up --detach
# Whoever reaches Redis can write anything, and read the dice's seeds.
services:
  redis:
    ports: ["127.0.0.1:${SCORELOG_REDIS_PORT:-6379}:6379"]
