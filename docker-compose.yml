x-scorelog: &scorelog
  build: .
  init: true
  restart: unless-stopped
  environment:
    SCORELOG_REDIS_URL: redis://redis:6379
    # If you have not set it, the API makes a token, keeps it in its volume and prints a link.
    SCORELOG_TOKEN:
    SCORELOG_PRIVATE: ${SCORELOG_PRIVATE:-false}
    # Where phones reach the API, such as http://192.168.1.20:8000.
    SCORELOG_PUBLIC_URL:
    SCORELOG_WEBHOOK:
    SCORELOG_WEBHOOK_SECRET:
    SCORELOG_PLUGINS: ${SCORELOG_PLUGINS:-}
    SCORELOG_LOG_LEVEL: ${SCORELOG_LOG_LEVEL:-info}
  depends_on:
    redis:
      condition: service_healthy

services:
  # No port is published: whoever reaches Redis can write anything, and read the dice's seeds.
  redis:
    image: redis:7.2-alpine
    command: [
      redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction,
      --stream-node-max-bytes, "768", --hash-max-listpack-value, "512",
      --zset-max-listpack-entries, "512", --zset-max-listpack-value, "128"]
    volumes: ["events:/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 2s
      start_period: 5m

  api:
    <<: *scorelog
    command: [scorelog, serve, --host, 0.0.0.0, --port, "8000", --workers, "0"]
    ports: ["8000:8000"]
    volumes: ["token:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *scorelog
    command: [scorelog, worker]
    healthcheck:
      test: [CMD, scorelog, worker, --check]
      interval: 30s
      start_period: 30s

volumes:
  events:
  token:
