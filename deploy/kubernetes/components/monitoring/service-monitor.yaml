apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: hindsight
  labels: {app.kubernetes.io/name: hindsight}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {app.kubernetes.io/name: hindsight}
  endpoints:
    - {port: metrics, interval: 15s}
