# Runs one package's test binary for "go test -exec", with every test reported into a file. The first line of that file
# has the suite's name and the package's folder.
results=$PROOFMARK_GO_RESULTS
proofmark_own=${0%/*}
. "$proofmark_own/../folder.sh"
. "$proofmark_own/only.sh"
folder=$(from_root .)
pattern=$(chosen_in .) || [ -z "$PROOFMARK_ONLY" ] || exit 0
unset PROOFMARK_GO_RESULTS PROOFMARK_ONLY

root=$PWD module=
while [ -n "$root" ] && [ ! -f "$root/go.mod" ]; do root=${root%/*}; done
[ -z "$root" ] || module=$(awk '$1 == "module" { gsub(/["\r]/, ""); print $2; exit }' "$root/go.mod")
# Two modules in one repository may have the same name, so the name serves only for the one at its root.
suite=$module${PWD#"$root"}
case $(from_root "${root:-/}") in '' | .) ;; *) suite=$folder ;; esac
log=$results/$$.go-binary

mode=quiet
for argument; do
	case $argument in
	-test.v | -test.v=true) [ "$mode" = as-is ] || mode=verbose ;;
	-test.v=test2json | -test.bench=* | -test.fuzz=* | -test.list=*) mode=as-is ;;
	-test.run | -test.run=*) pattern= ;; # The command's own may leave out sub-tests, and ours would replace it.
	esac
done
# Framed output came with Go 1.20.
grep -q test2json "$1" || mode=as-is

binary=$1
shift
if [ "$mode" != as-is ]; then
	for argument; do
		shift
		case $argument in -test.v | -test.v=*) ;; *) set -- "$@" "$argument" ;; esac
	done
	set -- -test.v=test2json "$@"
fi
[ -z "$pattern" ] || set -- "-test.run=^($pattern)\$" "$@"
. "$proofmark_own/../copies.sh"
keep "$results/$$.1" "$log"
{
	printf '%s\t%s\n' "$suite" "$folder"
	if [ -n "$PROOFMARK_SURVEY" ]; then . "$proofmark_own/survey.sh" && survey "$@"; else "$binary" "$@" 2>&1; fi
} >"$results/$$.1"
code=$?
[ "$code" = 0 ] || : >"$results/$$.go-failed"
await_copies
rm -f "$results/$$.1"
cat "$log" "$log.rest" | if [ "$mode" = as-is ]; then
	tail -n +2
else
	LC_ALL=C awk -v mode="$mode" -f "$proofmark_own/gotest.awk"
fi
exit "$code"
