# What the hooks share. They need only sh, git and curl, since the machine may have neither Node nor jq.
# The caller sets $agent, and $marketplace_clones: where that agent keeps marketplaces, relative to its plugins folder.
# shellcheck disable=SC2034,SC2154 # Not every hook uses all of this.

root=$(cd "$(dirname "$0")/.." && pwd)
url=$(cat "$root/server")
# This plugin is installed in PLUGINS/cache/skillyard/skillyard/VERSION.
plugins=${root%/cache/*}
cache=$plugins/cache/skillyard
clone=$plugins/$marketplace_clones/skillyard
data=$plugins/data/skillyard-skillyard
tab=$(printf '\t')
no_token="Your Skillyard token is missing, expired or revoked, so skills are not updated and recalled ones are not blocked."
no_token="$no_token Create a token at $url/connect?client=$agent, and run the command shown there."
# The user's environment may have variables of these names.
unset token status warning

export GIT_TERMINAL_PROMPT=0 GIT_ASKPASS='' SSH_ASKPASS='' GCM_INTERACTIVE=never
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

# A text field of the hook's $event, up to its first escape. A prompt can't pose as a field, because its quotes are escaped.
field() {
  printf '%s' "$event" | sed -nE 's#.*"'"$1"'": ?"(\\[nrt]| )*([^"\\]*).*#\2#p' | sed 's/ *$//' | head -n 1
}

# The token that git uses for the marketplace. A mirror's password is for another host, and is never asked for.
find_token() {
  remote=$(git -C "$clone" config remote.origin.url 2>/dev/null)
  [ "$(printf '%s' "$remote" | sed 's#://[^/]*@#://#')" = "$url/marketplace.git" ] ||
    remote="${url%%://*}://$agent@${url#*://}"
  printf 'url=%s\n\n' "$remote" | git -C "$root" credential fill 2>/dev/null | sed -n 's/^password=//p' | grep . ||
    { [ "${SKILLYARD_URL%/}" = "$url" ] && printf '%s\n' "$SKILLYARD_TOKEN"; }
}

# call METHOD PATH JSON sets $status, which is 000 if the server didn't answer, and $answer.
call() {
  token=${token:-$(find_token)}
  body=$(mktemp) || return
  printf '%s' "$3" >"$body"
  # The token goes through a pipe, since other users can read a process's arguments.
  answer=$(printf 'header = "Authorization: Bearer %s"\n' "$token" |
    curl -s -K - --connect-timeout 2 -m 3 -X "$1" -A "skillyard-plugin ($agent)" -H 'Content-Type: application/json' \
      --data-binary "@$body" -w '%{http_code}' "$url/api/v1$2")
  rm -f "$body"
  status=${answer#"${answer%???}"}
  answer=${answer%???}
}

# within SECONDS COMMAND… runs the command quietly. macOS has no `timeout`.
within() {
  seconds=$1
  shift
  "$@" </dev/null >/dev/null 2>&1 &
  running=$!
  (sleep "$seconds" && kill "$running") </dev/null >/dev/null 2>&1 &
  watchdog=$!
  wait "$running" 2>/dev/null
  result=$?
  kill "$watchdog" 2>/dev/null
  return "$result"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

# Reads the paths of skills' folders. For each that Skillyard installed, prints the path, a tab, and its version as JSON.
read_receipts() {
  awk '{
    receipt = $0 "/.skillyard-installed.json"; json = ""; count = 0
    while (count < 3 && (getline line < receipt) > 0)
      if (match(line, "\"(skill|version|digest)\": *\"[A-Za-z0-9/._+:-]+\""))
        json = json (count++ ? "," : "{") substr(line, RSTART, RLENGTH)
    close(receipt)
    if (count == 3) print $0 "\t" json "}"
  }'
}

# Reads the paths of folders that hold skills, and prints each skill's.
list_skills() {
  while IFS= read -r folder; do printf '%s\n' "$folder"/*; done
}

# Prints FOLDER/SUFFIX for a folder and each one above it, where that exists.
find_upwards() {
  above=$1
  while :; do
    [ ! -d "$above/$2" ] || printf '%s\n' "$above/$2"
    [ "$above" != "${above%/*}" ] || break
    above=${above%/*}
  done
}
