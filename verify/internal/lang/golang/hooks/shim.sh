# Has "go test" run each test binary through gotest.sh.
go_test() {
	export PROOFMARK_GO_RESULTS="$PROOFMARK_RESULTS"
	. "$proofmark_own/../folder.sh"
	read_arguments "$@"
	trap '[ "$code" = 0 ] || list_folders >"$log.go-folders"' EXIT
	if [ -n "$PROOFMARK_ONLY" ] && packages=$(chosen_packages); then
		# A package that is left out need not be linked.
		[ -n "$packages" ] || { trap - EXIT && exit 0; }
		at=0
		for word; do
			shift
			at=$((at + 1))
			# An import path has no space and no wildcard.
			if [ "$at" = "$first" ]; then set -- "$@" $packages; fi
			if [ "$at" -lt "$first" ] || [ "$at" -gt "$last" ]; then set -- "$@" "$word"; fi
		done
	fi
	wrapper="-exec=sh '$proofmark_own/gotest.sh'"
	case "$GOARCH:$1:$2" in
	wasm:*) record "$@" ;;
	*:-C:* | *:test:-C) a=$1 b=$2 c=$3 && shift 3 && record "$a" "$b" "$c" "$wrapper" "$@" ;;
	*:-C=*:* | *:test:-C=*) a=$1 b=$2 && shift 2 && record "$a" "$b" "$wrapper" "$@" ;;
	*) shift && record test "$wrapper" "$@" ;;
	esac
}

# Finds the packages, which are the first words in a row that belong to no flag, and the flags that say what they match.
read_arguments() {
	start=. tags= build= patterns= verb= flag= at=0 first=0 last=0
	for word; do
		at=$((at + 1))
		word=$flag$word flag=
		case $word in --?*) word=${word#-} ;; esac
		case $word in
		-args | --) break ;;
		-C=*) start=${word#*=} ;;
		-tags=*) tags=$word ;;
		-mod=* | -race | -msan | -asan) build="$build $word" ;;
		-*=* | -[anvx] | -cover | -work | -json | -short | -failfast | -fullpath | -benchmem | -trimpath | -modcacherw | -buildvcs) ;;
		-*) flag=$word= ;;
		*)
			if [ -z "$verb" ]; then
				verb=$word
			elif [ "$first" = 0 ] || [ "$last" = $((at - 1)) ]; then
				[ "$first" != 0 ] || first=$at
				last=$at patterns="$patterns$word
"
			fi
			;;
		esac
	done
}

# Prints the chosen packages among those that the command names. It fails where the command has to stay as it is.
chosen_packages() (
	[ "$first" != 0 ] && cd "$start" || exit
	. "$proofmark_own/only.sh"
	set -f -- $build ${tags:+"$tags"}
	IFS='
'
	listed=$("$real" list -e -find -f '{{.ImportPath}} {{.Dir}}' "$@" $patterns 2>/dev/null) || exit
	for line in $listed; do
		[ "${line%% *}" != command-line-arguments ] || exit
		if chosen_in "${line#* }" >/dev/null; then echo "${line%% *}"; fi
	done
)

# Prints where the command ran, and then each module with its folder.
list_folders() {
	printf '%s\n' "$(from_root "$start")"
	(cd "$start" && "$real" list -m -f '{{.Path}} {{.Dir}}') 2>/dev/null | while read -r module place; do
		printf '%s %s\n' "$module" "$(from_root "$place")"
	done
}

case "$* " in
*" -c "*) ;;
"test "* | "-C "*" test "* | "-C="*" test "*) go_test "$@" ;;
esac
