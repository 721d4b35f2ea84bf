#!/usr/bin/env bash
# Runs a server, bots and Prometheus on loopback, and prints their addresses.
set -euo pipefail
# shellcheck source=tools/scripts/tools.sh
source tools/scripts/tools.sh

usage="usage: ./dev monitor [--seconds 600] [--matches 4] [--bots 10] [--prometheus-port PORT]"
hindsight=${HINDSIGHT_BINARY:-build/bin/hindsight}
seconds=600 matches=4 bots=10 prometheus_port=0
while (($#)); do
  case $1 in
    -h | --help) echo "$usage" && exit ;;
    --seconds) seconds=${2-} ;;
    --matches) matches=${2-} ;;
    --bots) bots=${2-} ;;
    --prometheus-port) prometheus_port=${2-} ;;
    *) echo "$usage" >&2 && exit 2 ;;
  esac
  [[ ${2-} =~ ^[1-9][0-9]*$ ]] || { echo "$1 takes a whole number above 0" >&2 && exit 2; }
  shift 2
done
need_server prometheus

scratch=$(mktemp -d)
started=()
stop() {
  kill "${started[@]}" 2>/dev/null || true
  wait
  rm -rf "$scratch"
}
trap stop EXIT
trap 'exit 130' INT TERM

# start LOG PATTERN COMMAND...: runs the command until this script ends, and waits for it to log the pattern.
start() {
  local log=$scratch/$1 pattern=$2 deadline=$((SECONDS + 30))
  shift 2
  : >"$log"
  "$@" >>"$log" 2>&1 &
  started+=($!)
  until grep -q "$pattern" "$log"; do
    if ! kill -0 $! 2>/dev/null || ((SECONDS > deadline)); then
      echo "$1 did not start:" >&2
      cat "$log" >&2
      exit 1
    fi
    sleep 0.1
  done
}

start server.log event=listening "$hindsight" serve --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 \
  --content deploy/content --log-format text --drain-timeout-seconds 1
address=$(sed -n 's/.*event=listening.* address=\([^ ]*\).*/\1/p' "$scratch/server.log")
metrics=$(sed -n 's/.*event=listening.* metrics=\([^ ]*\).*/\1/p' "$scratch/server.log")

cp deploy/prometheus/{prometheus,rules,alerts}.yml "$scratch"
echo "- targets: ['$metrics']" >"$scratch/targets.yml"
# An unpacked Prometheus has to be told where its pages are.
pages=$(dirname "$(command -v prometheus)")/../share/prometheus/web
page_flags=()
[ ! -d "$pages" ] || page_flags=(--web.local-assets "$pages")
start prometheus.log 'Server is ready' prometheus "${page_flags[@]}" --config.file "$scratch/prometheus.yml" \
  --storage.tsdb.path "$scratch/data" --web.listen-address "127.0.0.1:$prometheus_port"
prometheus=$(sed -n 's/.*msg="Listening on".* address=\([^ ]*\).*/\1/p' "$scratch/prometheus.log")

cat <<END
Service     $address
Metrics     http://$metrics/metrics
Prometheus  http://$prometheus
Server log  $scratch/server.log

For Grafana, add that Prometheus as a data source and import deploy/grafana/dashboards/*.json.
$matches matches of $bots bots play for $seconds seconds. Ctrl-C stops everything sooner.
END
# In the background, since bash holds a trap back until a foreground command ends.
timeout $((seconds + 30)) "$hindsight" load --address "$address" --rules shooter --level arena \
  --matches "$matches" --bots "$bots" --tick-rate 64 --seconds "$seconds" &
started+=($!)
wait $!
