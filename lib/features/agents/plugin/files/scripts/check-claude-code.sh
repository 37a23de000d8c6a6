# PreToolUse, PostToolUse and UserPromptExpansion: checks and counts a skill that the model chose or the user typed.

. "$(dirname "$0")/claude-code.sh"
. "$root/scripts/check.sh"

find_command() {
  { printf '%s\n' "$config/commands" && find_upwards "$project" .claude/commands; } | while IFS= read -r folder; do
    [ ! -f "$folder/$name.md" ] || printf '%s\n' "$folder/$name.md"
  done
}

# Claude Code also finds the skills of a project's subfolders, as it works there.
find_nested() {
  git -C "$project" -c core.fsmonitor= -c core.quotePath=false ls-files --cached --others --exclude-standard \
    "*/.claude/skills/$name/SKILL.md" 2>/dev/null | while IFS= read -r file; do printf '%s\n' "$project/$file"; done
}

# Those of the user and the project. A name with a prefix, such as apps/web:deploy, says which subfolder.
find_outside_plugins() {
  if [ -n "$prefix" ]; then
    printf '%s\n' "$project/$prefix/.claude/skills" | find_skill "$bare"
  else
    skill_folders | find_skill "$name" | head -n 1 | grep . || find_command | grep . || find_nested
  fi
}

find_in_plugins() {
  installed_plugins | while IFS= read -r plugin; do
    case ${plugin%/*} in */"$prefix") ;; *) [ -z "$prefix" ] || continue ;; esac
    printf '%s\n' "$plugin/skills" | find_skill "$bare"
    printf '%s\n' "$plugin/commands/$bare.md"
  done | describe_copies
  awk -F "$tab" -v name="$name" '$1 == name || substr($1, index($1, ":") + 1) == name {
    print "{\"installed\":" $2 ",\"inPlugin\":true}"
  }' "$(session_file)" 2>/dev/null
}

event=$(cat)
hook=$(field hook_event_name)
if [ "$hook" = UserPromptExpansion ]; then
  [ "$(field expansion_type)" != mcp_prompt ] || exit 0
  name=$(field command_name) id=$(field prompt_id) source=$(field command_source)
else
  name=$(field skill) id=$(field tool_use_id) source=''
fi
name=${name#/}
bare=${name##*:}
prefix=${name%"$bare"}
prefix=${prefix%:}
[ -n "$name" ] || exit 0

copies=$(find_outside_plugins | describe_copies | grep . || find_in_plugins)
# A subfolder's path stays here.
case $prefix in *[/.\ ]*) name=nested:$bare ;; esac
check "\"id\":\"$id\",\"source\":\"$source\"," "$copies" || exit 0
[ "$hook" = PostToolUse ] || warn_if_token_was_refused
