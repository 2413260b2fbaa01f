# survey runs a test binary whose code logs the lines that it passes, and keeps it to be started again without Go.
# Its output and that log share one file, so their order tells which tests were running.
survey() {
	ordered=$results/$$.ordered
	keep_binary "$@"
	: >"$ordered"
	PROOFMARK_REACH=$ordered "$binary" "$@" >>"$ordered" 2>&1
	ended=$?
	PROOFMARK_FOLDER=$folder LC_ALL=C awk -f "$proofmark_own/survey.awk" "$ordered"
	rm -f "$ordered"
	return "$ended"
}

keep_binary() (
	kept=$PROOFMARK_KEPT/$folder
	mkdir -p "$kept" && { ln -f "$binary" "$kept" 2>/dev/null || cp "$binary" "$kept"; } || exit
	for argument; do
		shift
		# Go removes the folder that it gave for these files.
		case $argument in -test.v | -test.v=* | -test.run=* | -test.testlogfile=* | -test.gocoverdir=* | -test.coverprofile=*) ;; *) set -- "$@" "$argument" ;; esac
	done
	. "$proofmark_own/../launch.sh"
	keep_launch "$kept/launch.sh" "$kept/${binary##*/}" "$@"
)
