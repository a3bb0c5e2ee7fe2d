#!/usr/bin/env bash
# The one entry script. Each command first gets whatever it needs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

# shellcheck source=scripts/tools.sh
. scripts/tools.sh
# shellcheck source=scripts/postgres.sh
. scripts/postgres.sh
# shellcheck source=scripts/dist.sh
. scripts/dist.sh

usage() {
  cat <<'USAGE'
./x run [ARGS]   build, and start `figurines demo`
./x test         check format and lints, then run all tests and the browser tests
./x build        leave the self-contained binary at target/release/figurines
./x bench [NAME] the benchmarks, as a table
./x dist         leave an archive of the binary in target/dist, and try it
./x pictures     make the README's screenshots again
./x format       format all code
USAGE
}

run() {
  need_rust
  say "Building. The first time, this takes a few minutes."
  FIGURINES_BUNDLES=1 cargo build --locked --package figurines
  exec "$(target_dir)/debug/figurines" demo "$@"
}

lint() {
  cargo fmt --all --check
  cargo clippy --locked --all-targets -- -D warnings
  cargo clippy --locked --all-targets --target "$WASM" \
    --package figurines-web --package figurines-board --package figurines-live \
    --package figurines-worker -- -D warnings
  shellcheck --external-sources x .ci/run scripts/*.sh
  npm --prefix e2e run --silent lint
}

test_all() {
  need_rust
  need_test_tools
  lint
  start_postgres
  FIGURINES_TEST_KANNEL=/usr/sbin FIGURINES_TEST_FAKETIME=$(faketime_library) FIGURINES_BUNDLES=1 \
    cargo test --locked
  FIGURINES_BINARY="$(target_dir)/debug/figurines" npm --prefix e2e test
}

build() {
  need_rust
  cargo build --locked --release --package figurines
  say "The binary is $(target_dir)/release/figurines"
}

# Each name has a native benchmark, one in the browser, or both.
bench() {
  local name names=("$@")
  [ $# != 0 ] || names=(rehearsal board console studio player load)
  build
  for name in "${names[@]}"; do
    if ! compgen -G "*/benches/$name*" >/dev/null && [ ! -e "e2e/$name.bench.ts" ]; then
      fail "There is no benchmark named $name."
    fi
    if compgen -G "*/benches/$name*" >/dev/null; then
      cargo bench --locked --quiet --bench "$name"
    fi
    if [ -e "e2e/$name.bench.ts" ]; then
      need_test_tools
      FIGURINES_BENCH=1 FIGURINES_BINARY="$(target_dir)/release/figurines" npm --prefix e2e test --silent -- "$name"
    fi
  done
}

pictures() {
  need_rust
  need_test_tools
  FIGURINES_BUNDLES=1 cargo build --locked --package figurines
  local folder name
  folder=$(mktemp -d)
  FIGURINES_PICTURES=$folder FIGURINES_BINARY="$(target_dir)/debug/figurines" npm --prefix e2e test -- pictures
  for name in board timeline console phone; do mv "$folder/$name.png" docs/pictures/; done
  rm -r "$folder"
}

format() {
  need_rust
  need_node_packages
  cargo fmt --all
  npm --prefix e2e run --silent format
}

command=${1:-help}
shift || true
case $command in
  run) run "$@" ;;
  test) test_all ;;
  build) build ;;
  bench) bench "$@" ;;
  dist) build && dist ;;
  pictures) pictures ;;
  format) format ;;
  help | --help | -h) usage ;;
  *) usage >&2 && exit 2 ;;
esac
