export PYTHONPATH="$proofmark_own${PYTHONPATH:+:$PYTHONPATH}"
