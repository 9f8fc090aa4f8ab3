#!/bin/sh
# Written by "tieout setup claude". Runs tieout's hook, whose command is the arguments, before each tool.
# If tieout is missing, crashes or hangs, a tool that can write in a tieout project is blocked, and all else goes on.

event=$(cat)
# macOS has no timeout. There, tieout's own limit has to do.
if command -v timeout >/dev/null 2>&1; then
	set -- timeout -s KILL 25 "$@"
fi
if answer=$(printf '%s' "$event" | "$@" 2>/dev/null); then
	printf '%s' "$answer"
	exit 0
fi

# field prints the first string with that name. A name within a string has its quotes escaped, and so is passed over.
field() {
	printf '%s' "$event" | grep -oE "\"$1\": *\"([^\"\\\\]|\\\\.)*\"" | head -n 1 | sed -E 's/^[^:]*: *"//; s/"$//; s/\\\\ / /g; s,\\\\,/,g; s/\\[nt]/ /g; s/\\"/"/g'
}

case $(field tool_name) in
HARMLESS_TOOLS | mcp__tieout__*) exit 0 ;;
esac

folder=$(field cwd)
command=$(field command)
{
	printf '%s\n' "$folder" "$(field file_path)" "$(field notebook_path)" "$(field path)"
	printf '%s\n' "$command" | tr " '\"<>|&;=()" '\n'
	printf '%s\n' "$command" | tr "'\"" '\n\n'
} | sort -u | while IFS= read -r path; do
	case $path in
	/* | ?:/*) ;;
	"~/"*) path=$HOME/${path#??} ;;
	'') continue ;;
	*) path=$folder/$path ;;
	esac
	while [ -n "$path" ]; do
		if [ -e "$path/.tieout/project" ]; then
			echo "$path is a tieout project, and nothing that can write may run there unguarded: tieout is missing, has crashed or did not answer." \
				"Reading still works. Tell the owner to run 'tieout setup claude' again, and do not try another way." >&2
			exit 2
		fi
		case $path in
		*/*) path=${path%/*} ;;
		*) path= ;;
		esac
	done
done
