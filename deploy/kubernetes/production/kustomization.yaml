# The fleet with TLS and a ServiceMonitor. Copy it, and name your own image.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
components:
  - ../components/tls
  - ../components/monitoring
images:
  - {name: hindsight, newName: hindsight, newTag: 1.1.0}
