# SessionStart: brings required collections, updates skills, and reports which versions are here.

. "$(dirname "$0")/claude-code.sh"
. "$root/scripts/update.sh"

# Claude Code gives an update to the next session, and keeps old versions on disk for days. Replacing the skills in
# every kept version gives the update to this session too, and takes a recalled skill off the disk.
replace_cached_skills() {
  for kept in "$cache"/*/*; do
    [ -d "$kept/.claude-plugin" ] || continue
    plugin=${kept%/*}
    current=$clone/plugins/${plugin##*/}/skills
    if [ ! -d "$current" ]; then
      rm -rf "$kept/skills"
    elif ! diff -rq "$current" "$kept/skills" >/dev/null 2>&1; then
      rm -rf "$kept/skills.new"
      cp -R "$current" "$kept/skills.new" && rm -rf "$kept/skills" && mv "$kept/skills.new" "$kept/skills" || return
    fi
  done
}

update_plugins() {
  has_clone || return
  # Claude Code's own update clones everything again, so it is only for a clone that is damaged or has diverged.
  within 10 git -C "$clone" pull --ff-only || within 20 claude plugin marketplace update skillyard || return
  has_clone || return
  failed=0
  commit=$(git -C "$clone" rev-parse HEAD)
  if [ "$commit" != "$(cat "$data/commit" 2>/dev/null)" ]; then
    for kept in $(installed_plugins | grep -F "$cache/" | sed 's#.*/\([^/]*/[^/]*\)$#\1#'); do
      manifest=$clone/plugins/${kept%/*}/.claude-plugin/plugin.json
      # These fail for a plugin of another project, whose skills are replaced all the same.
      if [ ! -f "$manifest" ]; then
        # Claude Code would remove it too, but then leaves new collections out of this session.
        within 10 claude plugin uninstall "${kept%/*}@skillyard"
      elif ! grep -qF "\"${kept#*/}\"" "$manifest"; then
        within 10 claude plugin update "${kept%/*}@skillyard"
      fi
    done
    replace_cached_skills && printf '%s\n' "$commit" >"$data/commit" || failed=1
  fi
  # Not as this plugin's dependencies: Claude Code turns a plugin off when one of those is missing.
  for plugin in $(required_plugins); do
    is_enabled "$plugin" || within 10 claude plugin install "$plugin@skillyard"
    is_enabled "$plugin" || within 10 claude plugin enable "$plugin@skillyard" || failed=1
  done
  return $failed
}

is_enabled() {
  [ -d "$cache/$1" ] && grep -qs "\"$1@skillyard\": *true" "$config/settings.json"
}

# A session keeps the skills that it read, even after another session has replaced them on disk.
remember_versions() {
  mkdir -p "$data/sessions"
  marketplace_skill_folders | list_skills | read_receipts |
    sed -E "s#^[^$tab]*/([^/]*)/[^/]*/skills/([^/]*)$tab#\\1:\\2$tab#" >"$(session_file)"
}

event=$(cat)
# Once before as well, in case the update is cut short.
remember_versions
update_everything
remember_versions
find "$data/sessions" "$data/refusals" -type f -mtime +30 -exec rm -f {} + 2>/dev/null
printf '{%s"hookSpecificOutput":{"hookEventName":"SessionStart","reloadSkills":true}}\n' \
  "${warning:+\"systemMessage\":\"$warning\",}"
