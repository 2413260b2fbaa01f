# Prints the place of each panic where the source has an assertion's macro.

# A file is named from the workspace's root, which is where this runs.
function source(file, wanted,    number, line) {
	for (number = 0; number < wanted && (getline line <file) > 0; number++) continue
	close(file)
	return number == wanted ? line : ""
}

/panicked at / && match($0, /[^ ]+\.rs:[0-9]+:[0-9]+/) {
	place = substr($0, RSTART, RLENGTH)
	split(place, part, ":")
	if (substr(source(part[1], part[2] + 0), part[3]) ~ /^[a-z_:]*assert[a-z_]*!/) print place
}
