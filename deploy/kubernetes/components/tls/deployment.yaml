apiVersion: apps/v1
kind: Deployment
metadata:
  name: hindsight
spec:
  template:
    spec:
      containers:
        - name: hindsight
          env:
            - {name: HINDSIGHT_TLS_CERT, value: /etc/hindsight/tls/tls.crt}
            - {name: HINDSIGHT_TLS_KEY, value: /etc/hindsight/tls/tls.key}
          volumeMounts:
            - {name: tls, mountPath: /etc/hindsight/tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: hindsight-tls, defaultMode: 0440}
