# Go's test cache misses what a test builds or runs by itself. GODEBUG is in its key, and unknown settings do nothing.
export GODEBUG="${GODEBUG:+$GODEBUG,}proofmark=${PROOFMARK_RESULTS##*/}"
