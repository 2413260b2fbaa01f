#!/bin/sh
# Stands first on the PATH under the name of a program, and hands over to the real one.
program=${0##*/}
hooks=${0%/shims/*}
rest=:$PATH:
while [ "${rest#*":${0%/*}:"}" != "$rest" ]; do rest=${rest%%":${0%/*}:"*}:${rest#*":${0%/*}:"}; done
rest=${rest#:}
PATH=${rest%:}

# Runs the program with a copy of each stream, or of both in one if that is how they leave.
record() {
	log=$PROOFMARK_RESULTS/$$
	export PROOFMARK_RESULTS=
	mkfifo "$log.1" "$log.2"
	tee "$log.$program-out" <"$log.1" &
	out=$! err=$!
	if [ /dev/fd/1 -ef /dev/fd/2 ]; then
		"$program" "$@" >"$log.1" 2>&1
	else
		tee "$log.$program-err" <"$log.2" >&2 &
		err=$!
		"$program" "$@" >"$log.1" 2>"$log.2"
	fi
	code=$?
	[ "$code" = 0 ] || : >"$log.$program-failed"
	# A server that a test left running keeps the streams open, so the wait for the copies has an end.
	tries=0
	while [ $((tries += 1)) -lt 500 ] && { kill -0 "$out" || kill -0 "$err"; } 2>/dev/null; do sleep 0.002; done
	rm -f "$log.1" "$log.2"
	exit "$code"
}

go_test() {
	export PROOFMARK_GO_RESULTS="$PROOFMARK_RESULTS"
	wrapper="-exec=sh '$hooks/gotest.sh'"
	case "$GOARCH:$1:$2" in
	wasm:*) record "$@" ;;
	*:-C:* | *:test:-C) a=$1 b=$2 c=$3 && shift 3 && record "$a" "$b" "$c" "$wrapper" "$@" ;;
	*:-C=*:* | *:test:-C=*) a=$1 b=$2 && shift 2 && record "$a" "$b" "$wrapper" "$@" ;;
	*) shift && record test "$wrapper" "$@" ;;
	esac
}

if [ -n "$PROOFMARK_RESULTS" ]; then
	case "$program $* " in
	"go "*" -c "* | "cargo "*" --no-run "*) ;;
	"go test "* | "go -C "*" test "* | "go -C="*" test "*) go_test "$@" ;;
	"cargo test "* | "cargo t "* | "cargo "[+-]*" test "*) record "$@" ;;
	py*)
		# "PYTHONPATH=src python3 …" has dropped the hook.
		case ":$PYTHONPATH:" in
		*":$hooks/python:"*) ;;
		*) export PYTHONPATH="$hooks/python${PYTHONPATH:+:$PYTHONPATH}" ;;
		esac
		;;
	esac
fi
exec "$program" "$@"
