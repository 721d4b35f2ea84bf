# The --metrics-listen address of each server. Prometheus notices edits by itself.
- targets: ["hindsight:9464"]
