# UserPromptSubmit and PreToolUse. Codex has no event for a skill, so this looks for $name in a prompt, and for a
# skill's SKILL.md in a command.

event=$(cat)
case $event in *'$'* | *SKILL.md*) ;; *) exit 0 ;; esac

. "$(dirname "$0")/codex.sh"
. "$root/scripts/check.sh"

# plugin_skill_folders [PLUGIN]. OpenAI's own plugins count as built in.
plugin_skill_folders() {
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

hook=$(field hook_event_name)
if [ "$hook" = UserPromptSubmit ]; then
  finder=find_mentioned
  names=$(printf '%s' "$event" | grep -oE '\$[A-Za-z0-9_-]+(:[A-Za-z0-9_-]+)?' | cut -c 2-)
else
  finder=find_read
  names=$(printf '%s' "$event" | grep -oE '[A-Za-z0-9_-]+/SKILL\.md' | cut -d / -f 1)
fi
for name in $(printf '%s\n' "$names" | sort -u | head -n 50); do
  copies=$($finder | describe_copies)
  [ -z "$copies" ] || check "" "$copies" || break
done
exit 0
