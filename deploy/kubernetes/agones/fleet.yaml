apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: game
spec:
  replicas: 2
  template:
    spec:
      container: game
      ports:
        - {name: game, containerPort: 7777, protocol: UDP}
      template:
        metadata:
          labels: {hindsight-sidecar: "true"}
        spec:
          enableServiceLinks: false
          securityContext:
            seccompProfile: {type: RuntimeDefault}
          volumes:
            # It outlives the sidecar's container, which then restarts quickly with a large level.
            - {name: level-cache, emptyDir: {}}
          initContainers:
            # `restartPolicy: Always` makes it a sidecar: serving before the game starts, and stopped after it ends.
            - name: hindsight
              image: hindsight:1.1.0
              restartPolicy: Always
              args: [serve]
              env:
                # Only this pod can reach loopback, so it needs no token.
                - {name: HINDSIGHT_LISTEN, value: "127.0.0.1:50051"}
                # Probes come to the pod's own address.
                - {name: HINDSIGHT_HEALTH_LISTEN, value: "0.0.0.0:50052"}
                - {name: HINDSIGHT_METRICS_LISTEN, value: "0.0.0.0:9464"}
                - {name: HINDSIGHT_WORKERS, value: "1"}
                # By then the game has gone, and no match has anywhere to move.
                - {name: HINDSIGHT_DRAIN_TIMEOUT_SECONDS, value: "2"}
              ports:
                - {name: hindsight-stats, containerPort: 9464}
              resources:
                requests: {cpu: 100m, memory: 256Mi}
                limits: {memory: 256Mi}
              startupProbe:
                grpc: {port: 50052}
                periodSeconds: 1
                failureThreshold: 120
              livenessProbe:
                grpc: {port: 50052}
                periodSeconds: 5
                timeoutSeconds: 3
              securityContext:
                runAsNonRoot: true
                runAsUser: 10001
                runAsGroup: 10001
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: level-cache, mountPath: /var/cache/hindsight}
          containers:
            # Yours. The SDK's default address is the sidecar's.
            - name: game
              image: your-game-server:1.0.0
              resources:
                requests: {cpu: "1", memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
