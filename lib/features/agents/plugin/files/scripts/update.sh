# The steps of starting that are the same in every agent.

# Reads the paths of folders that hold skills, and prints their versions as the items of a JSON list.
list_versions() {
  list_skills | read_receipts | cut -f 2 | sort -u | paste -s -d , -
}

# report_holdings FOLDER VERSIONS. Only a hash of the machine's name and the folder is sent.
report_holdings() {
  call PUT "/installs/$(printf '%s %s' "$(uname -n)" "$1" | sha256)" "{\"client\":\"$agent\",\"skills\":[$2]}"
}

# Updates what `skillyard install` copied. Without that command, the copies are only reported.
update_copies() {
  if command -v skillyard >/dev/null; then
    # Required collections come as plugins, and would otherwise be here twice.
    within 15 skillyard update --auto --agent "$agent" --no-required
  else
    skill_folders | while IFS= read -r copies; do
      [ ! -f "$copies/skillyard.lock" ] || report_holdings "$copies" "$(printf '%s\n' "$copies" | list_versions)"
    done
  fi
}

required_plugins() {
  awk -F '"' '$2 == "name" { name = $4 } $4 == "INSTALLED_BY_DEFAULT" && name != "skillyard" { print name }' \
    "$clone/.agents/plugins/marketplace.json"
}

has_clone() {
  [ -d "$clone/plugins/skillyard" ]
}

# Sessions that start together leave the update to the first.
take_lock() {
  mkdir -p "$data"
  find "$data/lock" -prune -mmin +2 -exec rmdir {} \; 2>/dev/null
  mkdir "$data/lock" 2>/dev/null && trap 'rmdir "$data/lock"' EXIT
}

# Calls the agent's update_plugins, and sets $warning. The first report also finds out quickly whether the server is there.
update_everything() {
  before=$(marketplace_skill_folders | list_versions)
  report_holdings "$cache" "$before"
  case $status in
    000) warning="Skillyard can't be reached at $url. Until it can, skills are not updated or checked." ;;
    3?? | 403 | 404 | 429 | 5??) warning="Skillyard answered HTTP $status at $url. While it does, skills are not updated or checked." ;;
    401) warning=$no_token ;;
    *)
      take_lock || return
      update_plugins || warning="Skillyard could not update every plugin. It will try again at the next start."
      after=$(marketplace_skill_folders | list_versions)
      [ "$after" = "$before" ] || report_holdings "$cache" "$after"
      update_copies
      ;;
  esac
}
