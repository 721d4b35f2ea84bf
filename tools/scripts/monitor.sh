#!/usr/bin/env bash
# Runs a server, bots and Prometheus on loopback, and prints their addresses.
set -euo pipefail
# shellcheck source=tools/scripts/tools.sh
source tools/scripts/tools.sh

usage="usage: ./dev monitor [--seconds 600] [--matches 4] [--bots 10] [--prometheus-port PORT]"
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

# shellcheck source=tools/scripts/servers.sh
source tools/scripts/servers.sh
start_hindsight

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
