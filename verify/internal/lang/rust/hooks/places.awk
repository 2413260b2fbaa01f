# Prints the name of each test program that cargo ran, and its first source. The compiler lists that beside the program.
{ gsub(/\033\[[0-9;]*m/, "") }

$1 == "Running" && match($0, / \(.*\)$/) {
	program = substr($0, RSTART + 2, RLENGTH - 3)
	listing = program ".d"
	if ((getline line <listing) > 0 && sub(/^.*\.d: /, "", line) && match(line, /\.rs( |$)/)) {
		line = substr(line, 1, RSTART + 2)
		gsub(/\\ /, " ", line)
		sub(/.*\//, "", program)
		print program, line
	}
	close(listing)
}
