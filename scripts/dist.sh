# shellcheck shell=bash
# The archive of a release.

dist() {
  local binary name out folder
  binary=$(target_dir)/release/figurines
  name=figurines-$("$binary" --version | cut -d ' ' -f 2)-$(rustc --print host-tuple)
  out=$(target_dir)/dist
  folder=$(mktemp -d)
  mkdir -p "$out" "$folder/$name/fonts" "$folder/elsewhere"
  cp -R "$binary" README.md CHANGELOG.md LICENSE docs "$folder/$name"
  find style/fonts -type f ! -name '*.woff2' -exec cp {} "$folder/$name/fonts" ';'
  tar -czf "$out/$name.tar.gz" -C "$folder" "$name"
  tar -xzf "$out/$name.tar.gz" -C "$folder/elsewhere"
  (cd "$folder/elsewhere" && try_demo "./$name/figurines")
  rm -r "$folder"
  say "The archive is $out/$name.tar.gz"
}

# Fails unless this binary serves the demo and a bundle, with nothing beside it.
try_demo() {
  local links server home status=0
  links=$(mktemp)
  "$1" demo --listen 127.0.0.1:0 --json >"$links" &
  server=$!
  while [ ! -s "$links" ] && kill -0 $server; do sleep 0.2; done
  home=$(grep -o 'http://[0-9.:]*' "$links" | head -n 1)
  curl --noproxy '*' --fail --silent --show-error "$home/assets/board_bg.wasm" --output /dev/null || status=$?
  kill $server && wait $server
  rm "$links"
  [ $status = 0 ] || fail "The demo does not run from $1."
}
