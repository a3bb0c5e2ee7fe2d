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
# shellcheck source=scripts/fuzz.sh
. scripts/fuzz.sh

usage() {
  cat <<'USAGE'
./x run [ARGS]   build, and start `figurines demo`
./x test         check format and lints, then run all tests and the browser tests
./x build        leave the self-contained binary at target/release/figurines
./x bench [NAME] the benchmarks, as a table
./x fuzz [TARGET] [SECONDS]
                 run the parsers under libFuzzer
./x dist         leave an archive of the binary in target/dist, and try it
./x pictures     make the README's screenshots again
./x format       format all code
USAGE
}

run() {
  need_rust
  say "Building. The first time, this takes three to nine minutes on two cores."
  FIGURINES_BUNDLES=1 cargo build --locked --profile demo --no-default-features --package figurines
  exec "$(target_dir)/demo/figurines" demo "$@"
}

lint() {
  leptosfmt --check --quiet web-app/src
  cargo fmt --all --check
  # Neither formatter breaks a long string, or a line within most macros.
  if grep -rnE --include='*.rs' '^.{121,}$' ./*/src; then fail "These lines are over 120 columns."; fi
  # With the packages of the tests, so that the C libraries and the macros are built only once.
  cargo clippy --locked --workspace --all-targets -- -D warnings
  shellcheck --external-sources x .ci/run scripts/*.sh
  npm --prefix e2e run --silent lint
}

test_all() {
  need_rust
  need_test_tools
  need_leptosfmt
  lint
  start_postgres
  FIGURINES_TEST_FAKETIME=$(faketime_library)
  export FIGURINES_TEST_FAKETIME
  export FIGURINES_TEST_KANNEL=/usr/sbin FIGURINES_TEST_PEBBLE=pebble FIGURINES_BUNDLES=1
  cargo test --locked --workspace --no-run
  # The browser tests mostly wait, so they run beside the rest.
  local log browser status=0
  log=$(target_dir)/browser-tests.log
  FIGURINES_BINARY="$(target_dir)/debug/figurines" npm --prefix e2e test >"$log" 2>&1 &
  browser=$!
  cargo test --locked --workspace || status=$?
  wait $browser || status=$?
  cat "$log"
  return $status
}

build() {
  need_rust
  cargo build --locked --release --package figurines
  say "The binary is $(target_dir)/release/figurines"
}

# Each name has a native benchmark, one in the browser, or both.
bench() {
  local name names=("$@")
  [ $# != 0 ] || names=(rehearsal parser story board console stage studio player load)
  build
  if [[ " ${names[*]} " = *" load "* ]]; then need_test_tools && start_postgres; fi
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
  for name in board timeline console phone crowd crew card; do mv "$folder/$name.png" docs/pictures/; done
  rm -r "$folder"
}

format() {
  need_rust
  need_node_packages
  need_leptosfmt
  leptosfmt --quiet web-app/src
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
  fuzz) fuzz "$@" ;;
  dist) build && dist ;;
  pictures) pictures ;;
  format) format ;;
  help | --help | -h) usage ;;
  *) usage >&2 && exit 2 ;;
esac
