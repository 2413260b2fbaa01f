# Copies the JUnit files that were written since the command started, up to $most bytes of each.
# $packages holds a further test of find's for each folder of installed packages.
find . \( -name .git -o -name testdata -o -name fixtures $packages \) -prune -o \
	-type f -name '*.xml' -newer "$PROOFMARK_RESULTS/root" -exec grep -l '<testcase' {} + | sort | {
	count=0
	while IFS= read -r file; do
		count=$((count + 1))
		head -c "$most" "$file" >"$PROOFMARK_RESULTS/$count.junit"
	done
}
