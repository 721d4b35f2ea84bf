# Serves matches over TLS, from the kubernetes.io/tls Secret `hindsight-tls`. A renewal needs no restart.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: deployment.yaml
