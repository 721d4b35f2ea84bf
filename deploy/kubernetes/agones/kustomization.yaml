# A Hindsight beside each game server. Needs Agones, and the Prometheus Operator for the PodMonitor.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - fleet.yaml
  - pod-monitor.yaml
