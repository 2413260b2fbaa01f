# from_root prints a folder's path from the checkout's root, or nothing for one outside the checkout.
from_root() (
	CDPATH='' cd -P -- "$1" 2>/dev/null || exit 0
	case $PWD in
	"$PROOFMARK_CHECKOUT") echo . ;;
	"$PROOFMARK_CHECKOUT"/*) printf '%s\n' "${PWD#"$PROOFMARK_CHECKOUT"/}" ;;
	esac
)
