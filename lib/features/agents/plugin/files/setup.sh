#!/bin/sh
# Connects Claude Code or Codex to a Skillyard server: saves your token, adds the marketplace, and installs the
# Skillyard plugin. Run it again to change the token.

url=SERVER_URL

fail() {
  printf '%s\n' "$1" >&2
  exit 1
}

save_token() {
  mkdir -p "$HOME/.config/skillyard"
  printf 'url=%s\npassword=%s\n\n' "$account" "$token" |
    git credential-store --file "$HOME/.config/skillyard/agent-tokens" store
  # The empty helper keeps your other helpers away from this address. Ours only reads, because git would otherwise
  # erase a token at its first refusal.
  git config --global --replace-all "credential.$account.helper" ""
  # shellcheck disable=SC2016 # git expands these.
  git config --global --add "credential.$account.helper" \
    '!f() { test "$1" != get || git credential-store --file "$HOME/.config/skillyard/agent-tokens" get; }; f'
}

# In a function, so that a download that was cut short runs nothing.
main() {
  set -eu
  agent=${1:-}
  token=${SKILLYARD_TOKEN:-}
  unset SKILLYARD_TOKEN
  case $agent in
    claude-code) program=claude ;;
    codex) program=codex ;;
    *) fail "Name the agent: claude-code or codex." ;;
  esac
  for needed in git "$program"; do
    command -v "$needed" >/dev/null || fail "Install $needed first. It is not on your PATH."
  done
  case $token in
    "" | YOUR_TOKEN | *[!A-Za-z0-9_-]*) fail "Create a token at $url/connect, and copy the command again." ;;
  esac

  status=$(printf 'user = "%s:%s"\n' "$agent" "$token" |
    curl -sS -K - -m 120 -o /dev/null -w '%{http_code}' "$url/marketplace.git/info/refs?service=git-upload-pack") ||
    fail "Skillyard can't be reached at $url. Nothing was changed."
  case $status in
    200) ;;
    401) fail "Skillyard refused this token. It is mistyped, expired or revoked. Create another at $url/connect." ;;
    403) fail "This token can't read skills, or Skillyard is closed after a restore. See $url/connect." ;;
    *) fail "Skillyard answered HTTP $status. Nothing was changed. Try again, or tell your Skillyard admin." ;;
  esac

  # The user name only keeps each agent's token apart.
  account="${url%%://*}://$agent@${url#*://}"
  save_token
  "$program" plugin marketplace add "$account/marketplace.git" ||
    fail "If a marketplace named skillyard is already there, run: $program plugin marketplace remove skillyard"
  if [ "$agent" = claude-code ]; then
    claude plugin install skillyard@skillyard
    echo "Done. Start Claude Code, and your required collections arrive."
  else
    codex plugin add skillyard@skillyard
    for plugin in "${CODEX_HOME:-$HOME/.codex}"/plugins/cache/skillyard/skillyard/*; do :; done
    sh "$plugin/scripts/start-codex.sh" >/dev/null
    echo "Done. Start Codex, and trust Skillyard's hooks when it asks."
  fi
}

main "$@" </dev/null
