#!/usr/bin/env bash
# Checks deploy/ with the programs that will read it. It needs no Docker engine, and touches no cluster
# but the API server that it starts on loopback.
set -euo pipefail
# shellcheck source=tools/scripts/tools.sh
source tools/scripts/tools.sh

usage="usage: ./dev check-deploy [prometheus] [compose] [kubernetes]"
scratch=$(mktemp -d)
started=()
stop() {
  # Their data is thrown away, and the API server would take a minute to leave politely.
  { kill -KILL "${started[@]}" && wait; } 2>/dev/null || true
  rm -rf "$scratch"
}
trap stop EXIT
trap 'exit 130' INT TERM

check_prometheus() {
  need_server prometheus
  promtool check config --lint-fatal deploy/prometheus/prometheus.yml
  promtool test rules deploy/prometheus/*_test.yml
}

check_compose() {
  need_conda docker-compose docker-compose
  docker-compose --file deploy/compose.yaml config --quiet
  echo "deploy/compose.yaml is valid"
}

kube() {
  kubectl --kubeconfig "$scratch/kubeconfig" --cache-dir "$scratch/cache" --request-timeout 30s "$@"
}

start_api_server() {
  local etcd_port peer_port api_port token deadline=$((SECONDS + 120))
  read -r etcd_port peer_port api_port < <(/usr/bin/python3 -c '
import socket
print(*(server.getsockname()[1] for server in [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]))')
  token=$(openssl rand -hex 16)
  echo "$token,checker,1,system:masters" >"$scratch/tokens.csv"
  openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 \
    -keyout "$scratch/key.pem" -out "$scratch/cert.pem" 2>/dev/null
  cat >"$scratch/kubeconfig" <<END
apiVersion: v1
kind: Config
clusters: [{name: local, cluster: {server: "https://127.0.0.1:$api_port", certificate-authority: cert.pem}}]
users: [{name: checker, user: {token: "$token"}}]
contexts: [{name: local, context: {cluster: local, user: checker, namespace: hindsight}}]
current-context: local
END

  local etcd=http://127.0.0.1:$etcd_port peer=http://127.0.0.1:$peer_port
  etcd --data-dir "$scratch/etcd" --unsafe-no-fsync --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
    --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer" \
    >"$scratch/etcd.log" 2>&1 &
  started+=($!)
  # No controller runs to make the default service account, so pods are admitted without one.
  kube-apiserver --etcd-servers "$etcd" --bind-address 127.0.0.1 --secure-port "$api_port" \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 \
    --tls-cert-file "$scratch/cert.pem" --tls-private-key-file "$scratch/key.pem" \
    --token-auth-file "$scratch/tokens.csv" --authorization-mode RBAC --disable-admission-plugins ServiceAccount \
    --service-account-issuer local --service-account-key-file "$scratch/key.pem" \
    --service-account-signing-key-file "$scratch/key.pem" >"$scratch/api.log" 2>&1 &
  started+=($!)
  until kube get --raw /readyz >/dev/null 2>&1; do
    if ! kill -0 $! 2>/dev/null || ((SECONDS > deadline)); then
      echo "The API server did not start:" >&2
      tail -n 20 "$scratch/etcd.log" "$scratch/api.log" >&2
      exit 1
    fi
    sleep 1
  done
}

# Keeps the kinds that a bare API server knows. A Fleet becomes the Pod that it describes.
built_in_kinds() {
  /usr/bin/python3 -c '
import sys, yaml
for item in yaml.safe_load_all(sys.stdin):
    if item["kind"] == "Fleet":
        pod = item["spec"]["template"]["spec"]["template"]
        item = {"apiVersion": "v1", "kind": "Pod", "metadata": pod["metadata"] | item["metadata"], "spec": pod["spec"]}
    if not item["apiVersion"].startswith("monitoring.coreos.com/"):
        yaml.safe_dump(item, sys.stdout, explicit_start=True)'
}

check_kubernetes() {
  need_packages openssl python3-yaml
  need_conda etcd etcd
  need_conda kube-apiserver kubernetes-server
  need_conda kubectl kubernetes-client
  start_api_server
  kube create namespace hindsight >/dev/null
  kube label namespace hindsight pod-security.kubernetes.io/{enforce,warn}=restricted >/dev/null
  local kustomization
  for kustomization in deploy/kubernetes/*/kustomization.yaml; do
    echo "${kustomization%/*}:"
    kube kustomize "${kustomization%/*}" | built_in_kinds |
      kube apply --dry-run=server --validate=strict --warnings-as-errors --filename -
  done
}

(($#)) || set -- prometheus compose kubernetes
for part; do
  case $part in
    prometheus) check_prometheus ;;
    compose) check_compose ;;
    kubernetes) check_kubernetes ;;
    -h | --help) echo "$usage" ;;
    *) echo "$usage" >&2 && exit 2 ;;
  esac
done
