# Finds the copies of a skill on disk, and asks the server about them. No prompt, argument or path leaves the machine.

# find_skill NAME reads the paths of folders that hold skills, and prints each SKILL.md that answers to the name.
find_skill() {
  while IFS= read -r folder; do
    if [ -f "$folder/$1/SKILL.md" ]; then
      printf '%s\n' "$folder/$1/SKILL.md"
    else
      grep -lsxF -e "name: $1" -e "name: \"$1\"" -e "name: '$1'" -e "$(printf 'name: %s\r' "$1")" "$folder"/*/SKILL.md
    fi
  done
}

# Reads the paths of SKILL.md files, and prints a line of JSON for each.
describe_copies() {
  while IFS= read -r file; do
    [ -f "$file" ] || continue
    hash=$(sha256 <"$file")
    installed=$(printf '%s\n' "${file%/*}" | read_receipts | cut -f 2)
    in_plugin=false edited=false
    case $file in "$plugins"/*) in_plugin=true ;; esac
    # Git may have converted the line endings, which is not an edit.
    [ -z "$installed" ] ||
      grep -qF -e "$hash" -e "$(tr -d '\r' <"$file" | sha256)" "${file%/*}/.skillyard-installed.json" || edited=true
    printf '{"sha256":"%s","installed":%s,"inPlugin":%s,"edited":%s}\n' "$hash" "${installed:-null}" $in_plugin $edited
  done
}

# check FIELDS COPIES prints the server's refusal and fails, if there is one. Without an answer, the last refusal stands.
check() {
  copies=$(printf '%s\n' "$2" | grep . | head -n 20 | paste -s -d , -)
  refusal=$data/refusals/$(printf '%s' "$hook $name $copies" | sha256)
  call POST /usage/check "{\"client\":\"$agent\",\"event\":\"$hook\",\"name\":\"$name\",$1\"copies\":[$copies]}"
  case $status$answer in
    '200{}') rm -f "$refusal" ;;
    '200{'*) mkdir -p "$data/refusals" && printf '%s\n' "$answer" >"$refusal" || printf '%s\n' "$answer" ;;
  esac
  ! cat "$refusal" 2>/dev/null
}

# A session can outlast its token.
warn_if_token_was_refused() {
  [ "$status" != 401 ] || printf '{"systemMessage":"%s"}\n' "$no_token"
}
