# Where Codex keeps skills.

agent=codex
marketplace_clones=../.tmp/marketplaces
. "$(dirname "$0")/common.sh"

marketplace_skill_folders() {
  printf '%s\n' "$cache"/*/*/skills
}

skill_folders() {
  printf '%s\n' "$HOME/.agents/skills" "${plugins%/*}/skills"
  find_upwards "$PWD" .agents/skills | grep -vxF "$HOME/.agents/skills"
}
