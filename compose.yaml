# One server and two workers on PostgreSQL. docs/operations.md has the steps.
x-threadkeep: &threadkeep
  build: .
  environment:
    THREADKEEP_DB: postgresql://threadkeep@postgres/threadkeep
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a database password}
  volumes: ["models:/data"]
  depends_on:
    postgres: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 40s

services:
  server:
    <<: *threadkeep
    command: ["serve", "--host", "0.0.0.0", "--no-worker", "--log-requests"]
    ports: ["127.0.0.1:8001:8001"]
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8001/health')"]
      interval: 10s

  worker:
    <<: *threadkeep
    command: ["worker"]
    deploy: { replicas: 2 }

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: threadkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a database password}
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "threadkeep"]
      interval: 2s
      retries: 30

volumes:
  models:
  postgres:
