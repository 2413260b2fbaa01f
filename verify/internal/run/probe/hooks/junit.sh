# Copies the JUnit files that were written since the command started, up to $most bytes of each.
# $packages holds a further test of find's for each folder of installed packages.
# A hook lists in the file "accounted" the folders in which its runner only repeats what the hook has reported.
find . \( -name .git -o -name testdata -o -name fixtures $packages \) -prune -o \
	-type f -name '*.xml' -newer "$PROOFMARK_RESULTS/root" -exec grep -l '<testcase' {} + | sort | {
	count=0
	while IFS= read -r file; do
		if grep -qsxF "$(cd "${file%/*}" && pwd -P)" "$PROOFMARK_RESULTS/accounted"; then continue; fi
		count=$((count + 1))
		head -c "$most" "$file" >"$PROOFMARK_RESULTS/$count.junit"
	done
}
