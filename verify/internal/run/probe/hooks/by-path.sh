# Runs a shimmed program that a command names by a path, $1, through its shim.
name=${1##*/}
case $1 in
"$PROOFMARK_CHECKOUT"/* | [!/]*) in_checkout=yes ;;
*) in_checkout= ;;
esac

if [ ! -e "$1" ]; then
	# The author's machine has the toolchain in another place. What the checkout lacks stays missing.
	if [ -z "$in_checkout" ] && command -v "$name" >/dev/null; then shift && exec "$name" "$@"; fi
	"$@"
	exit
fi
# A script of the project's may only share the name. If it starts the program, it finds the shim on the PATH.
if [ -n "$in_checkout" ] && [ "$(head -c 2 "$1")" = '#!' ]; then exec "$@"; fi

export PROOFMARK_PROGRAM="$1"
shift
exec "${0%/*}"/*/shims/"$name/$name" "$@"
