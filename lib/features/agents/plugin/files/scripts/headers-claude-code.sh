# Prints the headers for MCP. Without a token, Claude Code signs in through the browser.

. "$(dirname "$0")/claude-code.sh"

token=$(find_token)
printf '{%s}\n' "${token:+\"Authorization\":\"Bearer $token\"}"
