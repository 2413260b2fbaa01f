# Sourced by a script of Maven's that was not started through the shim, as a wrapper's is. It starts again behind it.
if [ -z "${PROOFMARK_MAVEN:-}" ]; then
	export PROOFMARK_PROGRAM="${BASH:-sh}"
	exec "$PROOFMARK_HOOKS/java/shims/mvn/mvn" "$0" "$@"
fi
