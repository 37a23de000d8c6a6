# SessionStart: brings required collections, updates skills, and reports which versions are here.

. "$(dirname "$0")/codex.sh"
. "$root/scripts/update.sh"

update_plugins() {
  # Codex upgrades in the background too. If that finishes first, this one fails.
  within 20 codex plugin marketplace upgrade skillyard || within 10 codex plugin marketplace upgrade skillyard || return
  has_clone || return
  failed=0
  # Codex doesn't act on INSTALLED_BY_DEFAULT, and goes on loading a plugin that has left the marketplace.
  for plugin in $(required_plugins); do
    [ -d "$cache/$plugin" ] || within 10 codex plugin add "$plugin@skillyard" || failed=1
  done
  for plugin in "$cache"/*; do
    [ -d "$clone/plugins/${plugin##*/}" ] || within 10 codex plugin remove "${plugin##*/}@skillyard" || failed=1
  done
  return $failed
}

update_everything
[ -z "$warning" ] || printf '{"systemMessage":"%s"}\n' "$warning"
