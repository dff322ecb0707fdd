# A team's server: the builder keeps the index, and the server reads it. See docs/hosts.md.
name: project-index

x-service: &service
  build: { context: ., dockerfile: Containerfile }
  # Reaps git's processes.
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

services:
  builder:
    <<: *service
    command: build --config /config/team.json --index /data/index.json --every ${BUILD_EVERY:-10m}
    # Only the builder has the host's token.
    environment: [GIT_TOKEN]
    volumes: ["./config:/config:ro", "data:/data"]

  server:
    <<: *service
    command: serve --config /config/team.json --index /data/index.json --http 0.0.0.0:8080
    environment: [PROJECT_INDEX_TOKEN]
    volumes: ["./config:/config:ro", "data:/data:ro"]
    depends_on: [builder]
    # For a proxy on this machine, which adds TLS.
    ports: ["127.0.0.1:8080:8080"]
    # The calls in hand get 25 s to finish.
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 30s
      # It is not healthy until the first round has made an index.
      start_period: 30m

volumes:
  data:
