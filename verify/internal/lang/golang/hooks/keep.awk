# Picks the lines that start or end a test or a package. The first line began before the part that this reads.
NR == 1 { print; next }
at = index($0, "\026") {
	framed = substr($0, at)
	if (length($0) == 8192 && (getline) > 0) framed = framed $0
	print framed
	next
}
/^(panic: |fatal error: |(ok|FAIL)[ \t]|=== RUN | *--- (PASS|FAIL|SKIP): )/
