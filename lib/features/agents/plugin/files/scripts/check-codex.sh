# UserPromptSubmit and PreToolUse. Codex has no event for a skill, so this looks for $name in a prompt, and for a
# skill's SKILL.md in a command.

event=$(cat)
case $event in *'$'* | *SKILL.md*) ;; *) exit 0 ;; esac

. "$(dirname "$0")/codex.sh"
. "$root/scripts/check.sh"

# plugin_skill_folders [PLUGIN]. OpenAI's own plugins count as built in.
plugin_skill_folders() {
  # shellcheck disable=SC2086 # The default is a pattern.
  printf '%s\n' "$plugins"/cache/*/${1:-*}/*/skills | grep -vF "$plugins/cache/openai-"
}

find_mentioned() {
  case $name in
    *:*) plugin_skill_folders "${name%:*}" | find_skill "${name##*:}" ;;
    *) skill_folders | find_skill "$name" ;;
  esac
}

# A command may give the path in full, or from the home folder or the project.
find_read() {
  { skill_folders; plugin_skill_folders; } | while IFS= read -r folder; do
    short=${folder#"$PWD/"}
    case $event in *"${short#"$HOME/"}/$name/SKILL.md"*) printf '%s\n' "$folder/$name/SKILL.md" ;; esac
  done
}

# A mention may be in Chinese, or be followed by Chinese with no space.
list_mentioned() {
  for pattern in '[A-Za-z0-9_-]+(:[A-Za-z0-9_-]+)?' '([A-Za-z0-9_:-]|[^[:print:]])+'; do
    printf '%s' "$event" | LC_ALL=C grep -oE "[$]$pattern" | cut -c 2-
  done
}

list_read() {
  printf '%s' "$event" | grep -oE '[^/"\\]+/SKILL\.md' | cut -d / -f 1
}

hook=$(field hook_event_name)
case $hook in UserPromptSubmit) list_mentioned ;; *) list_read ;; esac | LC_ALL=C sort -u | head -n 50 | {
  while IFS= read -r name; do
    copies=$(if [ "$hook" = UserPromptSubmit ]; then find_mentioned; else find_read; fi | describe_copies)
    [ -z "$copies" ] || check "" "$copies" || exit 0
  done
  warn_if_token_was_refused
}
