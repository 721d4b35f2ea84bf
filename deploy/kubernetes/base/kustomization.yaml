# A fleet of replicas behind one Service. It needs the Secret `hindsight-tokens`: see docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
  - autoscaler.yaml
  - network-policy.yaml
labels:
  - pairs: {app.kubernetes.io/name: hindsight}
