# Sourced before the command, with PROOFMARK_HOOKS and PROOFMARK_RESULTS set. The outermost runner empties
# PROOFMARK_RESULTS for its children, so that runners which a test starts report nothing.
PROOFMARK_CHECKOUT=$(pwd -P)
export PROOFMARK_CHECKOUT
# A choice of tests is the command's to make.
unset PROOFMARK_ONLY
# Any program, however deep, makes this file if it ends because something that it needs does not load.
export PROOFMARK_UNLOADED="$PROOFMARK_RESULTS/unloaded"
printf '%s\n' "$PROOFMARK_CHECKOUT" >"$PROOFMARK_RESULTS/root"
# A file that is written within the same step of the clock would not count as newer.
sleep 0.02 2>/dev/null || :
for proofmark_shim in "$PROOFMARK_HOOKS"/*/shims/*; do
	if command -v "${proofmark_shim##*/}" >/dev/null; then PATH=$proofmark_shim:$PATH; fi
done
for proofmark_own in "$PROOFMARK_HOOKS"/*; do
	if [ -f "$proofmark_own/env.sh" ]; then . "$proofmark_own/env.sh"; fi
done
unset proofmark_shim proofmark_own
