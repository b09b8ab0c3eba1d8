# One node on PostgreSQL. docs/operations.md shows how to make the .env file that goes beside this.
name: interlock

services:
  interlock:
    build: ..
    init: true
    environment:
      INTERLOCK_DB: postgresql://interlock@postgres/interlock
      # Apart from the URL, so that it needs no percent-encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      INTERLOCK_SECRET_KEY: ${INTERLOCK_SECRET_KEY:?set it in deploy/.env}
      INTERLOCK_PUBLIC_URL: ${INTERLOCK_PUBLIC_URL:-}
      INTERLOCK_ALLOW_EGRESS: ${INTERLOCK_ALLOW_EGRESS:-}
    ports:
      # Plain HTTP, so only for this host and a TLS proxy on it.
      - 127.0.0.1:8420:8420
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    # More than twice --grace.
    stop_grace_period: 30s
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: interlock
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=interlock]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  data:
  postgres:
