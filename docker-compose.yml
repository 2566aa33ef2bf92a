# Set POSTGRES_PASSWORD and MAILROOM_SECRET_KEY in a .env file first: see docs/running.md.
name: mailroom

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # unlike the default, it rotates

x-mailroom: &mailroom
  <<: *service
  build: .
  init: true
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://mailroom:${POSTGRES_PASSWORD:?set it in .env}@postgres/mailroom
    CHROMA_URL: http://chroma:8000
    OLLAMA_URL: ${OLLAMA_URL:-http://ollama:11434}
    MAILROOM_SECRET_KEY: ${MAILROOM_SECRET_KEY:?set it in .env}
  volumes:
    - home:/data
    - cache:/cache
  # What `up` keeps about its own processes belongs to one container.
  tmpfs:
    - /data/run:mode=1777
  depends_on:
    postgres: { condition: service_healthy }
    chroma: { condition: service_healthy }

services:
  web:
    <<: *mailroom
    command: mailroom up --only web --host 0.0.0.0 --port 8000
    ports:
      - ${MAILROOM_PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/live', timeout=3)"]
      interval: 15s
      start_period: 60s

  workers:
    <<: *mailroom
    command: mailroom up --only workers approvals clock fetcher
    healthcheck:
      test: [CMD-SHELL, "find /data/run -name workers.pulse -mmin -1 | grep -q ."]
      interval: 15s
      start_period: 10m # the first start downloads the encoder

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: mailroom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mailroom]
      interval: 5s

  chroma:
    <<: *service
    image: chromadb/chroma:1.5.9
    environment:
      # Halves the time of a search.
      CHROMA_COLLECTIONS_WITH_SEGMENTS_PROVIDER: "{cache={lru={name=collections,capacity=100}},cache_ttl_secs=60,permitted_parallelism=8}"
    volumes:
      - chroma:/data
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8000"] # the image has no HTTP client
      interval: 5s

  ollama:
    <<: *service
    image: ollama/ollama:0.24.0
    volumes:
      - ollama:/root/.ollama
    healthcheck:
      test: [CMD, ollama, list]
      interval: 15s

volumes:
  home:
  cache:
  postgres:
  chroma:
  ollama:
