case "$* " in
*" --no-run "*) ;;
"test "* | "t "* | [+-]*" test "*) record "$@" ;;
esac
