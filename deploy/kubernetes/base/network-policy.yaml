apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: hindsight
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: hindsight}
  # With no egress rule, nothing gets out. The server never opens a connection.
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {hindsight-client: "true"}
      ports:
        - port: grpc
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports:
        - port: metrics
