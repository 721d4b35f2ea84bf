#!/usr/bin/env bash
# Builds the TypeScript SDK and the game, after installing their packages if the lock file has changed.
set -euo pipefail
cd "$(dirname "$0")/../.."

installed=node_modules/.installed-lock.json
if ! cmp -s package-lock.json "$installed"; then
  echo "Installing Node packages" >&2
  # None needs its install script, so none gets to run one.
  npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
  cp package-lock.json "$installed"
fi
npm run --silent build >&2
