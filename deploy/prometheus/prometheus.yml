# For compose.yaml and `./dev monitor`. In a cluster, see kubernetes/components/monitoring.
global:
  # Grafana's data source states the same interval, which $__rate_interval is worked out from.
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [rules.yml, alerts.yml]

scrape_configs:
  # The alerts on `up` expect a job whose name starts with "hindsight".
  - job_name: hindsight
    file_sd_configs:
      - files: [targets.yml]
