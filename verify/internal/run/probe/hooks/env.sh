# Sourced before the command, with PROOFMARK_HOOKS and PROOFMARK_RESULTS set. The outermost runner empties
# PROOFMARK_RESULTS for its children, so that runners which a test starts report nothing.
PROOFMARK_CHECKOUT=$(pwd -P)
export PROOFMARK_CHECKOUT
printf '%s\n' "$PROOFMARK_CHECKOUT" >"$PROOFMARK_RESULTS/root"
# A file that is written within the same step of the clock would not count as newer.
sleep 0.02 2>/dev/null || :
for proofmark_shim in "$PROOFMARK_HOOKS"/shims/*; do
	if command -v "${proofmark_shim##*/}" >/dev/null; then PATH=$proofmark_shim:$PATH; fi
done
unset proofmark_shim
export PYTHONPATH="$PROOFMARK_HOOKS/python${PYTHONPATH:+:$PYTHONPATH}"
export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }--require \"$PROOFMARK_HOOKS/node.cjs\""
# Go's test cache misses what a test builds or runs by itself. GODEBUG is in its key, and unknown settings do nothing.
export GODEBUG="${GODEBUG:+$GODEBUG,}proofmark=${PROOFMARK_RESULTS##*/}"
