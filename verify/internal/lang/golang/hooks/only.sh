# chosen_in prints a pattern for the tests that PROOFMARK_ONLY chooses in the package whose folder is $1. It fails if
# there are none.
chosen_in() (
	set -f
	IFS=' ' names=
	for entry in $PROOFMARK_ONLY; do
		place=$PROOFMARK_CHECKOUT/${entry%%::*}
		case $place in *.go) [ -d "$place" ] || place=${place%/*} ;; esac
		[ "$place" -ef "$1" ] || continue
		case $entry in *::*) names="$names|${entry#*::}" ;; *) names="$names|.*" ;; esac
	done
	[ -n "$names" ] && printf '%s\n' "${names#|}"
)
