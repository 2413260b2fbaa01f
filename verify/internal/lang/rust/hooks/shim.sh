cargo_test() {
	trap 'cat "$log".cargo-out* 2>/dev/null | LC_ALL=C awk -f "$proofmark_own/asserts.awk" >"$log.cargo-asserts"' EXIT
	record "$@"
}

case "$* " in
*" --no-run "*) ;;
"test "* | "t "* | [+-]*" test "*) cargo_test "$@" ;;
esac
