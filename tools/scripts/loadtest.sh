#!/usr/bin/env bash
# Runs the configurations in deploy/ghz, and fails if a call does or if nothing is hit.
set -euo pipefail
# shellcheck source=tools/scripts/tools.sh
source tools/scripts/tools.sh

usage="usage: ./dev loadtest [--seconds 10] [--concurrency 4] [--address HOST:PORT --metrics HOST:PORT] [-- GHZ_FLAG...]
Without --address it starts a server of its own."
seconds=10 concurrency=4 address='' metrics=''

fail() {
  echo "$1" >&2
  exit "${2:-1}"
}

while (($#)); do
  case $1 in
    -h | --help) echo "$usage" && exit ;;
    --seconds) seconds=${2-} ;;
    --concurrency) concurrency=${2-} ;;
    --address) address=${2-} ;;
    --metrics) metrics=${2-} ;;
    --) shift && break ;;
    *) fail "$usage" 2 ;;
  esac
  shift 2 || fail "$usage" 2
done
[[ $seconds,$concurrency =~ ^[1-9][0-9]*,[1-9][0-9]*$ ]] || fail "--seconds and --concurrency take a whole number above 0" 2
[[ ${address:+given} == "${metrics:+given}" ]] || fail "--address and --metrics go together" 2
[[ -n ${GHZ:-} ]] || need_ghz
ghz=${GHZ:-ghz}
command -v "$ghz" >/dev/null || fail "GHZ is $ghz, which is not a program. Unset it to have ghz installed."
need_packages curl jq

# shellcheck source=tools/scripts/servers.sh
source tools/scripts/servers.sh

read_counters() {
  curl --silent --show-error --fail --noproxy '*' --max-time 10 "http://$metrics/metrics" | awk '
    /^hindsight_hits_total/ { hits += $NF }
    /^hindsight_frames_total/ { frames = $NF }
    /^process_cpu_seconds_total/ { cpu = $NF }
    END { printf "{\"hits\": %.0f, \"frames\": %.0f, \"cpu\": %f}", hits, frames, cpu }'
}

# run NAME GHZ_FLAG...
run() {
  local name=$1 report=$scratch/$1.json before after
  shift
  before=$(read_counters)
  # In the background, since bash holds a trap back until a foreground command ends.
  timeout $((seconds + 60)) "$ghz" --config "deploy/ghz/$name.json" --duration "${seconds}s" \
    --concurrency "$concurrency" --connections $((concurrency > 1 ? 2 : 1)) --format json "$@" "$address" >"$report" &
  started+=($!)
  wait $! || fail "$name: ghz failed"
  unset 'started[-1]'
  after=$(read_counters)

  # ghz exits with 0 whatever became of its calls, and never looks inside a reply.
  jq -e '.count > 0 and .statusCodeDistribution.OK == .count' "$report" >/dev/null ||
    fail "$name: calls failed: $(jq -c '{count, statusCodeDistribution, errorDistribution}' "$report")"
  jq -en "$after.hits > $before.hits" >/dev/null || fail "$name: the calls succeeded, but the server counted no hit"

  jq -r --arg name "$name" --argjson before "$before" --argjson after "$after" '
    def ms($percent): .latencyDistribution[] | select(.percentage == $percent) | .latency / 1e4 | round / 100;
    ($after.frames - $before.frames) as $frames
    | "\($name): \(.count) calls, \(.rps | round) a second; p50 \(ms(50)) ms, p99 \(ms(99)) ms",
      "  \($frames / .total * 1e9 | round) frames a second, \($after.hits - $before.hits) hits,"
      + " \(($after.cpu - $before.cpu) / $frames * 1e7 | round / 10) us of server CPU a frame"' "$report"
}

[[ -n $address ]] || start_hindsight
run simulate "$@"
run run_match "$@"
