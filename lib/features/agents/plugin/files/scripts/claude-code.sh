# Where Claude Code keeps skills.

agent=claude-code
marketplace_clones=marketplaces
. "$(dirname "$0")/common.sh"

config=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
project=$(cd "${CLAUDE_PROJECT_DIR:-.}" && pwd)

# Those of every marketplace, as PLUGINS/cache/MARKETPLACE/PLUGIN/VERSION. On Windows the file has backslashes.
installed_plugins() {
  sed -n 's#\\\\#/#g; s#.*"installPath": *".*/cache/\([^"]*\)".*#\1#p' "$plugins/installed_plugins.json" | sort -u |
    while IFS= read -r plugin; do printf '%s\n' "$plugins/cache/$plugin"; done
}

marketplace_skill_folders() {
  installed_plugins | grep -F "$cache/" | sed 's#$#/skills#'
}

# In Claude Code's order of precedence.
skill_folders() {
  printf '%s\n' "$config/skills"
  find_upwards "$project" .claude/skills | grep -vxF "$config/skills"
}

# The file that lists the versions that this session read as it started.
session_file() {
  printf '%s\n' "$data/sessions/$(field session_id | tr -cd 'A-Za-z0-9-').txt"
}
