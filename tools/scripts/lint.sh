#!/usr/bin/env bash
# Run through `./dev lint`, or `./dev format` for --fix. A linter that the distribution lacks is skipped
# where it is not on the PATH; CI has them all.
set -euo pipefail

sources() { git ls-files --cached --others --exclude-standard -- "$@" | grep -vxFf <(git ls-files --deleted); }
optional() {
  command -v "$1" >/dev/null && return 0
  echo "$1 is not on the PATH, so its check is skipped." >&2
  [ -z "${CI:-}" ] || exit 1
  return 1
}

if [ "${1:-}" = --fix ]; then
  sources '*.cc' '*.h' '*.c' | xargs clang-format -i
  sources '*.gd' | xargs gdformat >/dev/null
  exit
fi

sources '*.cc' '*.h' '*.c' | xargs clang-format --dry-run --Werror
sources '*.sh' dev .ci/run | xargs shellcheck --external-sources
if optional buf; then buf lint proto; fi
if optional ruff; then sources '*.py' | xargs ruff check --quiet --no-cache --line-length 120 --select E,F,W,B,UP; fi
if optional mypy; then
  sources 'client_sdk/*.py' 'tools/*.py' | xargs mypy --strict --ignore-missing-imports --cache-dir=/dev/null
fi
sources '*.cs' | xargs mcs -warn:4 -warnaserror -main:Headshot -out:build-test/lint.exe
sources '*.gd' | xargs gdformat --check
sources '*.gd' | xargs gdlint
tools/scripts/check-gdscript.sh
if optional npm; then
  tools/scripts/build-node.sh
  npm run --silent lint
fi
if optional npm; then (cd tools/pages && npm ci --silent && npm run --silent lint); fi
if optional npm; then (cd tests/animation/oracle && npm ci --silent && npm run --silent lint); fi

# The build joins each folder into one unit, so the large headers are parsed once a folder. The largest
# units go first, to keep every core busy to the end.
python3 -c '
import json, os
units = {entry["file"] for entry in json.load(open("build-test/compile_commands.json"))}
print("\n".join(sorted(units, key=os.path.getsize, reverse=True)))' |
  xargs -d '\n' -P "$(nproc)" -n 1 clang-tidy -p build-test --quiet --config-file=.clang-tidy 2> >(grep -v 'warnings\? generated' >&2)
echo "Lint is clean."
