# shellcheck shell=bash
# Finding the tools that ./x needs, and getting those that are missing.

WASM=wasm32-unknown-unknown
OLDEST_RUST=95
# conda-forge has this Rust together with its WebAssembly target.
CONDA_RUST=1.96.0
LEPTOSFMT=0.1.33
GECKODRIVER=0.37.1
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/figurines

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*" && exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

target_dir() { (cd "${CARGO_TARGET_DIR:-target}" && pwd); }

# Installs Debian packages where that needs no password, and otherwise says which are wanted.
install_packages() {
  local as_root=(env)
  if [ "$(id -u)" != 0 ]; then as_root=(sudo -n env); fi
  if ! has apt-get || ! "${as_root[@]}" true 2>/dev/null; then
    fail "Please install $* (as Debian names them), and try again."
  fi
  say "Installing $*"
  "${as_root[@]}" apt-get update -q >&2
  # Kannel's package would start a service that listens on every interface.
  local policy=/usr/sbin/policy-rc.d is_ours='' status=0
  if [ ! -e $policy ]; then
    is_ours=1
    printf '#!/bin/sh\nexit 101\n' | "${as_root[@]}" install -m 755 /dev/stdin $policy
  fi
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "$@" >&2 || status=$?
  if [ -n "$is_ours" ]; then "${as_root[@]}" rm $policy; fi
  if [[ $status = 0 && " $* " = *" kannel "* ]]; then "${as_root[@]}" update-rc.d kannel disable >&2 || true; fi
  return $status
}

rust_is_recent() {
  has rustc && [ "$(rustc --version | cut -d . -f 2)" -ge "$OLDEST_RUST" ]
}

rust_will_do() {
  rust_is_recent && [ -d "$(rustc --print target-libdir --target "$WASM")" ]
}

# Where rustup cannot reach its server it hangs, and macOS has no `timeout`.
within_two_minutes() {
  perl -e 'alarm 120; exec @ARGV' "$@"
}

need_rust() {
  has cc || install_packages build-essential
  rust_will_do && return
  local conda=$CACHE/rust-$CONDA_RUST
  if [ ! -d "$conda/lib/rustlib/$WASM" ] && has micromamba; then
    say "Getting Rust $CONDA_RUST and its WebAssembly target from conda-forge"
    micromamba create --yes --quiet --prefix "$conda" --channel conda-forge \
      "rust=$CONDA_RUST" "rust-std-$WASM=$CONDA_RUST" >&2 || true
  fi
  if [ -d "$conda/lib/rustlib/$WASM" ]; then
    export PATH=$conda/bin:$PATH
  elif rust_is_recent && has rustup; then
    within_two_minutes rustup target add "$WASM" || true
  fi
  rust_will_do ||
    fail "Please install Rust 1.$OLDEST_RUST or later with the $WASM target (see https://rustup.rs), and try again."
}

need_node_packages() {
  has npm || install_packages nodejs npm
  if [ ! e2e/node_modules/.package-lock.json -nt e2e/package-lock.json ]; then
    npm --prefix e2e ci >&2
  fi
}

need_leptosfmt() {
  local root=$CACHE/leptosfmt-$LEPTOSFMT
  [ -x "$root/bin/leptosfmt" ] || cargo install --locked --debug --root "$root" "leptosfmt@$LEPTOSFMT" >&2
  export PATH=$root/bin:$PATH
}

faketime_library() {
  find /usr/lib /usr/local/lib -maxdepth 3 -name libfaketimeMT.so.1 -print -quit 2>/dev/null || true
}

# Debian has Firefox, but not its driver.
need_geckodriver() {
  has geckodriver && return
  local root=$CACHE/geckodriver-$GECKODRIVER
  if [ ! -x "$root/bin/geckodriver" ] && has micromamba; then
    micromamba create --yes --quiet --prefix "$root" --channel conda-forge "geckodriver=$GECKODRIVER" >&2 || true
  fi
  [ -x "$root/bin/geckodriver" ] || cargo install --locked --debug --root "$root" "geckodriver@$GECKODRIVER" >&2
  export PATH=$root/bin:$PATH
}

need_test_tools() {
  local missing=()
  has shellcheck || missing+=(shellcheck)
  [ -n "${CHROMIUM:-}" ] || has chromium || has chromium-browser || has google-chrome || missing+=(chromium)
  [ -n "$(postgres_programs)" ] || missing+=(postgresql)
  [ -x /usr/sbin/bearerbox ] || missing+=(kannel)
  has pebble || missing+=(pebble)
  has WebKitWebDriver || missing+=(webkit2gtk-driver)
  has Xvfb || missing+=(xvfb)
  has matchbox-window-manager || missing+=(matchbox-window-manager)
  has firefox-esr || has firefox || missing+=(firefox-esr)
  has openssl || missing+=(openssl)
  has curl || missing+=(curl)
  [ -n "$(faketime_library)" ] || missing+=(libfaketime)
  [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
  need_geckodriver
  need_node_packages
}
