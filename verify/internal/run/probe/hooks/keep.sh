# Keeps standard input: its first 8 MiB in the file $1, and in $1.rest the later lines that start or end a test or a
# package, up to as much again. It reads to the end, and holds little of a line: BusyBox folds at 10,000 at most.
trap '' XFSZ
ulimit -f 16384
export LC_ALL=C
tee "$1" | {
	tail -c +8388609 | fold -b -w 8192 | awk '
		# The first line began in the other file.
		NR == 1 { print; next }
		at = index($0, "\026") {
			framed = substr($0, at)
			if (length($0) == 8192 && (getline) > 0) framed = framed $0
			print framed
			next
		}
		/^(panic: |fatal error: |(ok|FAIL)[ \t]|=== RUN | *--- (PASS|FAIL|SKIP): |test |running [0-9]| +(Running|Doc-tests) |error: could not)/
	' >"$1.rest"
	cat >/dev/null
}
