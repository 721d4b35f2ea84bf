# shellcheck shell=bash
# Runs servers on loopback until the script that sources this ends. Their files go in $scratch.

hindsight=${HINDSIGHT_BINARY:-build/bin/hindsight}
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

# Serves the sample content, and sets $address and $metrics.
# shellcheck disable=SC2034
start_hindsight() {
  start server.log event=listening "$hindsight" serve --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 \
    --content deploy/content --log-format text --drain-timeout-seconds 1
  address=$(sed -n 's/.*event=listening.* address=\([^ ]*\).*/\1/p' "$scratch/server.log")
  metrics=$(sed -n 's/.*event=listening.* metrics=\([^ ]*\).*/\1/p' "$scratch/server.log")
}
