#!/bin/sh
# Stands first on the PATH under the name of a program, and hands over to the real one.
program=${0##*/}
real=${PROOFMARK_PROGRAM:-$program}
unset PROOFMARK_PROGRAM
proofmark_own=${0%/shims/*}
rest=:$PATH:
while [ "${rest#*":${0%/*}:"}" != "$rest" ]; do rest=${rest%%":${0%/*}:"*}:${rest#*":${0%/*}:"}; done
rest=${rest#:}
PATH=${rest%:}

# Runs the program with a copy of each stream, or of both in one if that is how they leave.
record() {
	log=$PROOFMARK_RESULTS/$$
	export PROOFMARK_RESULTS=
	. "$proofmark_own/../copies.sh"
	mkfifo "$log.1" "$log.2"
	keep "$log.3" "$log.$program-out"
	tee "$log.3" <"$log.1" &
	if [ /dev/fd/1 -ef /dev/fd/2 ]; then
		"$real" "$@" >"$log.1" 2>&1
	else
		keep "$log.4" "$log.$program-err"
		tee "$log.4" <"$log.2" >&2 &
		"$real" "$@" >"$log.1" 2>"$log.2"
	fi
	code=$?
	[ "$code" = 0 ] || : >"$log.$program-failed"
	await_copies
	rm -f "$log".[1-4]
	exit "$code"
}

[ -z "$PROOFMARK_RESULTS" ] || . "$proofmark_own/shim.sh"
exec "$real" "$@"
