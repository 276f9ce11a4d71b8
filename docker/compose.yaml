# Neo4j, the REST service and a worker. docs/docker.md says how to start them.
name: graphengine

x-graphengine: &graphengine
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    GRAPHENGINE_DB: bolt://neo4j:7687
    NEO4J_USERNAME: neo4j
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to at least 8 characters}
  depends_on:
    neo4j:
      condition: service_healthy
  init: true
  restart: unless-stopped
  # Time to finish the batch in hand.
  stop_grace_period: 1m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to at least 8 characters}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-1g}
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      # The image reads other NEO4J_ variables as settings, so the password comes from NEO4J_AUTH.
      test:
        - CMD-SHELL
        - NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell --username neo4j "RETURN 1"
      interval: 15s
      timeout: 15s
      retries: 5
      start_period: 90s
    restart: unless-stopped
    stop_grace_period: 2m

  api:
    <<: *graphengine
    ports:
      - 127.0.0.1:8000:8000
    secrets: [keys]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8000/readyz", timeout=8)
      interval: 15s
      timeout: 10s
      retries: 5
      start_period: 60s

  worker:
    <<: *graphengine
    command: [worker]

secrets:
  keys:
    file: ${GRAPHENGINE_KEYS:?Set GRAPHENGINE_KEYS to the path of the API keys file}

volumes:
  neo4j-data:
  neo4j-logs:
