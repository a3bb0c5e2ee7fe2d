# shellcheck shell=bash
# Coverage-guided fuzzing of the parsers, with libFuzzer on stable Rust.

# A target's name, then the arguments of `cargo test` that reach its test, `fuzz_NAME`.
FUZZ_TARGETS=(
  'commands --package figurines-core --test core'
  'town_files --package figurines-core --test core'
  'templates --package figurines-core --test core'
  'conditions --package figurines-core --test core'
  'transcripts --package figurines-core --test core'
  'sheet_rows --package figurines-core --test core'
  'sheet_files --package figurines --test server'
  'webhooks --package figurines --test server'
  'gateway_replies --package figurines --test server'
)

# What `cargo bolero` would set for libFuzzer, less the sanitizer, which needs a nightly Rust.
FUZZ_FLAGS=(
  --cfg fuzzing --cfg fuzzing_libfuzzer
  -Cpasses=sancov-module
  -Cllvm-args=-sanitizer-coverage-level=3
  -Cllvm-args=-sanitizer-coverage-inline-8bit-counters
  -Cllvm-args=-sanitizer-coverage-pc-table
  -Cllvm-args=-sanitizer-coverage-trace-compares
)

# fuzz [TARGET] [SECONDS]. With no target, or with `all`, each in turn.
fuzz() {
  local wanted=${1:-all} seconds=${2:-60} target words names=("${FUZZ_TARGETS[@]%% *}")
  [[ " all ${names[*]} " = *" $wanted "* ]] || fail "There is no fuzz target named $wanted. Use one of: all ${names[*]}."
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "Give the time for each target in whole seconds."
  need_rust
  has c++ || install_packages build-essential
  for target in "${FUZZ_TARGETS[@]}"; do
    read -ra words <<<"$target"
    if [[ $wanted = all || $wanted = "${words[0]}" ]]; then fuzz_one "$seconds" "${words[@]}"; fi
  done
}

# The instrumented build, the corpora and the finds stay in the cache, so each run goes on from the last.
fuzz_one() {
  local seconds=$1 name=$2 folder=$CACHE/fuzz/$2
  shift 2
  mkdir -p "$folder/corpus" "$folder/finds"
  say "Fuzzing $name for $seconds seconds"
  # Naming the target keeps the flags away from build scripts and macros.
  RUSTFLAGS="${FUZZ_FLAGS[*]}" CARGO_PROFILE_DEV_OPT_LEVEL=1 FIGURINES_FUZZ_FOLDER=$folder \
    BOLERO_LIBFUZZER_ARGS="corpus -artifact_prefix=finds/ -max_total_time=$seconds -timeout=10 -verbosity=0 -print_funcs=0 -print_final_stats=1" \
    cargo test --locked --target "$(rustc --print host-tuple)" --target-dir "$CACHE/fuzz/build" "$@" \
    -- "::fuzz_$name" --nocapture ||
    fail "Fuzzing $name failed. If an input did that, it is in $folder/finds."
}
