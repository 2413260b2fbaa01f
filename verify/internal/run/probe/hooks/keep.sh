# Keeps standard input: its first 8 MiB in the file $1, and in $1.rest the later lines that the awk program $2
# picks, up to as much again. It reads to the end, and holds little of a line: BusyBox folds at 10,000 at most.
trap '' XFSZ
ulimit -f 16384
export LC_ALL=C
tee "$1" | {
	tail -c +8388609 | fold -b -w 8192 | awk -f "$2" >"$1.rest"
	cat >/dev/null
}
