# keep_launch writes to the file $1 a script that starts a command as it would start now, and adds its own arguments.
# PROOFMARK_CHOSEN takes the place of PROOFMARK_ONLY there.
keep_launch() (
	file=$1
	shift
	unset PROOFMARK_KEPT PROOFMARK_SURVEY
	quoted() { printf "'%s' " "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }
	{
		export -p
		printf 'export PROOFMARK_ONLY="$PROOFMARK_CHOSEN"\ncd %s&& exec ' "$(quoted "$PWD")"
		for word; do quoted "$word"; done
		echo '"$@"'
	} >"$file"
)
