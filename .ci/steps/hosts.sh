#!/usr/bin/env bash
# Lints and runs the Tokio and Bevy examples, which assert what they print.
set -euo pipefail
export CARGO_TARGET_DIR=$PWD/target/hosts

for example in tokio bevy; do (
  cd "examples/$example"
  cargo fmt --check
  # One build serves both clippy and the run: a separate check would compile Bevy twice.
  RUSTC_WORKSPACE_WRAPPER=$(command -v clippy-driver) cargo rustc -q -- -D warnings
  timeout 120 "$CARGO_TARGET_DIR/debug/bt-example-$example"
) done
