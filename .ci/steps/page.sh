#!/usr/bin/env bash
# Checks the replay page's source, and tests the page and the diagrams in Chromium and Graphviz.
set -euo pipefail

missing=()
[ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || missing+=(chromium)
command -v dot >/dev/null || missing+=(graphviz)
if [ ${#missing[@]} -gt 0 ]; then
  as_root=()
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" fonts-liberation >/dev/null
fi

cargo test -q -p bt-tools --features tracing --test tools tracing_events

cd bt-tools/page
npm ci --no-audit --no-fund --ignore-scripts
npm run check
npm test
