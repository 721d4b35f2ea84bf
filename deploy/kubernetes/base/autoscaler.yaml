apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hindsight
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: hindsight}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    # Half, so that one of two pods can take the other's matches, and because a new pod gets only new ones.
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 50}
  behavior:
    # Each pod removed makes its matches move.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
