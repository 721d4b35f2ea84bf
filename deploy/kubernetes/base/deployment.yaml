apiVersion: apps/v1
kind: Deployment
metadata:
  name: hindsight
spec:
  # No `replicas`: the autoscaler owns it.
  selector:
    matchLabels: {app.kubernetes.io/name: hindsight}
  minReadySeconds: 10
  strategy:
    # A pod's matches need somewhere to go before it drains.
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hindsight}
    spec:
      # 5 s of preStop, 25 of drain, and 5 to finish recordings and exit.
      terminationGracePeriodSeconds: 35
      automountServiceAccountToken: false
      # Service links would add HINDSIGHT_* variables of their own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: hindsight}
      containers:
        - name: hindsight
          image: hindsight:1.1.0
          args: [serve]
          env:
            - {name: HINDSIGHT_LISTEN, value: "0.0.0.0:50051"}
            - {name: HINDSIGHT_HEALTH_LISTEN, value: "0.0.0.0:50052"}
            - {name: HINDSIGHT_METRICS_LISTEN, value: "0.0.0.0:9464"}
            - {name: HINDSIGHT_TOKEN_FILE, value: /etc/hindsight/tokens/tokens}
            - {name: HINDSIGHT_DRAIN_TIMEOUT_SECONDS, value: "25"}
            # Set it to what these resources carry in your game, so that a full pod sends matches elsewhere.
            - {name: HINDSIGHT_MAX_MATCHES, value: "100"}
            # With no CPU limit, the default is a worker for each of the node's cores.
            - name: HINDSIGHT_WORKERS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu, divisor: "1"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50052}
            - {name: metrics, containerPort: 9464}
          resources:
            requests: {cpu: "2", memory: 1Gi}
            # No CPU limit: a throttled pod stalls for several ticks at a time.
            limits: {memory: 1Gi}
          startupProbe:
            grpc: {port: 50052}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            grpc: {port: 50052, service: hindsight.v1.CombatService}
            periodSeconds: 2
          # A draining server reports NOT_SERVING, so this waits longer than a drain.
          livenessProbe:
            grpc: {port: 50052}
            periodSeconds: 10
            timeoutSeconds: 3
            failureThreshold: 4
          lifecycle:
            # Lets the Service forget this pod first, or matches that are told to move could come straight back.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tokens, mountPath: /etc/hindsight/tokens, readOnly: true}
            - {name: level-cache, mountPath: /var/cache/hindsight}
      volumes:
        - {name: level-cache, emptyDir: {}}
        - name: tokens
          secret: {secretName: hindsight-tokens, defaultMode: 0440}
