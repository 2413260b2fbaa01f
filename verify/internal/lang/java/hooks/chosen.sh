# Prints a line for each chosen test: its outermost class without the package, and its method unless all are meant.
# It fails if every test must run.
[ -n "${PROOFMARK_ONLY:-}" ] || exit 1
LC_ALL=C exec awk 'BEGIN {
	for (left = split(ENVIRON["PROOFMARK_ONLY"], entries, " "); left > 0; left--) {
		split(entries[left], part, "::")
		if (part[1] ~ /\.(kt|groovy|scala)$/) exit 1
		class = part[1]
		if (!sub(/\.java$/, "", class)) continue
		sub(/.*\//, "", class)
		print class (part[2] == "" ? "" : " " part[2])
		file = ENVIRON["PROOFMARK_CHECKOUT"] "/" part[1]
		while ((getline line <file) > 0) {
			# Its tests run in the classes that inherit them.
			if (line ~ /^([a-z]+ )*(abstract|interface) /) exit 1
			if (sub(/^([a-z]+ )*class +/, "", line) && sub(/[ \t<{].*/, "", line) && line != class) print line (part[2] == "" ? "" : " " part[2])
		}
		close(file)
	}
}'
