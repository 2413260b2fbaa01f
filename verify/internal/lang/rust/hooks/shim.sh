cargo_test() {
	manifest= previous= dashes=-- exact=
	for word; do
		case $previous=$word in --manifest-path=*) manifest=$word ;; esac
		case $word in --manifest-path=*) manifest=${word#*=} ;; --) dashes= ;; --exact) exact=yes ;; esac
		previous=$word
	done
	if [ -n "$PROOFMARK_ONLY" ] && filters=$(chosen_names); then
		[ -n "$filters" ] || exit 0
		# A declared name lacks its modules, so it is never the exact one.
		[ -n "$exact" ] || set -- "$@" $dashes $filters
	fi
	unset PROOFMARK_ONLY
	case $1 in +*) toolchain=$1 ;; *) toolchain= ;; esac
	trap explain EXIT
	record "$@"
}

# Prints the names that PROOFMARK_ONLY chooses. It fails if a whole file is chosen, for which cargo has no filter.
chosen_names() (
	set -f
	for entry in $PROOFMARK_ONLY; do
		case $entry in *.rs::*) echo "${entry##*::}" ;; *.rs) exit 1 ;; esac
	done
)

# Notes what the output leaves unsaid: where each target lies, and which panics are assertions.
explain() {
	. "$proofmark_own/../folder.sh"
	workspace=$("$real" $toolchain locate-project --workspace --message-format plain ${manifest:+--manifest-path "$manifest"} 2>/dev/null)
	workspace=$(dirname "$workspace")
	{
		printf '%s\n' "$(from_root "$workspace")"
		cat "$log".cargo-err* "$log".cargo-out* 2>/dev/null | LC_ALL=C awk -f "$proofmark_own/places.awk"
	} >"$log.cargo-places"
	cat "$log".cargo-out* 2>/dev/null | (cd "$workspace" && LC_ALL=C awk -f "$proofmark_own/asserts.awk") >"$log.cargo-asserts"
}

case "$* " in
*" --no-run "*) ;;
"test "* | "t "* | [+-]*" test "*) cargo_test "$@" ;;
esac
