# The service, bots that play on it, Prometheus and Grafana, for one's own machine:
#
#   docker compose -f deploy/compose.yaml up --build
#
# Nothing here asks for a password, so every port is published on loopback alone.
name: hindsight

x-hindsight: &hindsight
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  hindsight:
    <<: *hindsight
    environment:
      HINDSIGHT_ALLOW_UNAUTHENTICATED: "true"
      HINDSIGHT_CONTENT: /content
    volumes:
      - ./content:/content:ro  # Edits are picked up as they are saved.
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:9464:9464"]
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/50051"]
      interval: 5s
    stop_grace_period: 30s  # Longer than --drain-timeout-seconds.

  load:
    <<: *hindsight
    command: >-
      load --address hindsight:50051 --rules shooter --level arena
      --matches ${MATCHES:-4} --bots ${BOTS:-10} --tick-rate 64 --seconds 3600
    depends_on:
      hindsight: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v2.53.0
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:11.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/service.json
    volumes:
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]
    restart: unless-stopped

volumes:
  prometheus:
