# Prints the place of each panic where the source has an assertion's macro.

# A file is named from the workspace's root, which is this folder or one above it.
function source(file, wanted,    up, path, number, line) {
	for (up = ""; length(up) < 30; up = up "../") {
		path = up file
		for (number = 0; number < wanted && (getline line <path) > 0; number++) continue
		close(path)
		if (number == wanted) return line
	}
	return ""
}

/panicked at / && match($0, /[^ ]+\.rs:[0-9]+:[0-9]+/) {
	place = substr($0, RSTART, RLENGTH)
	split(place, part, ":")
	if (substr(source(part[1], part[2] + 0), part[3]) ~ /^[a-z_:]*assert[a-z_]*!/) print place
}
