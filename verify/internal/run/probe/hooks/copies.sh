# Functions for the hooks that copy a program's streams to files. They need $proofmark_own, their language's folder.

# keep starts a bounded copy of what is written to the new pipe $1, into the file $2.
keep() {
	mkfifo "$1"
	sh "$proofmark_own/../keep.sh" "$2" "$proofmark_own/keep.awk" >/dev/null 2>&1 <"$1" &
	copies="$copies $!"
}

# A server that a test left running keeps the streams open, so the wait for the copies has an end.
await_copies() {
	tries=0
	for copy in $copies; do
		while kill -0 "$copy" 2>/dev/null && [ $((tries += 1)) -lt 500 ]; do sleep 0.002; done
	done
}

copies=
