# "PYTHONPATH=src python3 …" has dropped the hook.
case ":$PYTHONPATH:" in
*":$proofmark_own:"*) ;;
*) . "$proofmark_own/env.sh" ;;
esac
