apiVersion: 1
providers:
  - name: hindsight
    folder: Hindsight
    type: file
    options:
      path: /etc/grafana/dashboards
