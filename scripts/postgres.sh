# shellcheck shell=bash
# A PostgreSQL for the tests, which lives in a temporary folder and listens only on a socket there.

# The folder that has initdb. Debian keeps it off the PATH.
postgres_programs() {
  local initdb
  for initdb in "$(command -v initdb || true)" /usr/lib/postgresql/*/bin/initdb; do
    if [ -x "$initdb" ]; then dirname "$initdb" && return; fi
  done
}

# PostgreSQL refuses to run as root.
in_postgres_folder() {
  if [ "$(id -u)" = 0 ]; then set -- runuser -u nobody -- "$@"; fi
  (cd "$POSTGRES_FOLDER" && "$@")
}

start_postgres() {
  POSTGRES_FOLDER=$(mktemp -d /tmp/figurines-postgres.XXXXXX)
  trap stop_postgres EXIT
  if [ "$(id -u)" = 0 ]; then chown nobody "$POSTGRES_FOLDER"; fi
  in_postgres_folder "$(postgres_programs)/initdb" --pgdata data --username figurines --auth trust \
    --encoding UTF8 --no-locale --no-sync >/dev/null
  in_postgres_folder "$(postgres_programs)/pg_ctl" start --pgdata data --log log --wait --silent \
    --options "-k $POSTGRES_FOLDER -c listen_addresses=''"
  export FIGURINES_TEST_POSTGRES="postgres://figurines@localhost/postgres?host=$POSTGRES_FOLDER"
}

stop_postgres() {
  in_postgres_folder "$(postgres_programs)/pg_ctl" stop --pgdata data --mode immediate --silent || true
  rm -rf "$POSTGRES_FOLDER"
}
