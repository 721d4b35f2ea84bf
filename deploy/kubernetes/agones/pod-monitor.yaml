apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: hindsight-sidecar
spec:
  selector:
    matchLabels: {hindsight-sidecar: "true"}
  podMetricsEndpoints:
    - port: hindsight-stats
      interval: 15s
      relabelings:
        # The alerts on `up` expect a job whose name starts with "hindsight".
        - {action: replace, targetLabel: job, replacement: hindsight-sidecar}
