# Runs one package's test binary for "go test -exec", with every test reported into a file. The first line of that file
# is the package's import path.
results=$PROOFMARK_GO_RESULTS
unset PROOFMARK_GO_RESULTS

root=$PWD module=
while [ -n "$root" ] && [ ! -f "$root/go.mod" ]; do root=${root%/*}; done
[ -z "$root" ] || module=$(awk '$1 == "module" { gsub(/["\r]/, ""); print $2; exit }' "$root/go.mod")
log=$results/$$.go-binary

mode=quiet
for argument; do
	case $argument in
	-test.v | -test.v=true) [ "$mode" = as-is ] || mode=verbose ;;
	-test.v=test2json | -test.bench=* | -test.fuzz=* | -test.list=*) mode=as-is ;;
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
proofmark_own=${0%/*}
. "$proofmark_own/../copies.sh"
keep "$results/$$.1" "$log"
{
	printf '%s\n' "$module${PWD#"$root"}"
	"$binary" "$@" 2>&1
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
