# Has "go test" run each test binary through gotest.sh.
go_test() {
	export PROOFMARK_GO_RESULTS="$PROOFMARK_RESULTS"
	wrapper="-exec=sh '$proofmark_own/gotest.sh'"
	case "$GOARCH:$1:$2" in
	wasm:*) record "$@" ;;
	*:-C:* | *:test:-C) a=$1 b=$2 c=$3 && shift 3 && record "$a" "$b" "$c" "$wrapper" "$@" ;;
	*:-C=*:* | *:test:-C=*) a=$1 b=$2 && shift 2 && record "$a" "$b" "$wrapper" "$@" ;;
	*) shift && record test "$wrapper" "$@" ;;
	esac
}

case "$* " in
*" -c "*) ;;
"test "* | "-C "*" test "* | "-C="*" test "*) go_test "$@" ;;
esac
