# Turns a test binary's framed output back into what it prints with -v (mode "verbose") or without (mode "quiet").

function indent(text,    lines, count, i, out) {
	count = split(text, lines, "\n")
	for (i = 1; i < count; i++) out = out "    " lines[i] "\n"
	return out
}

# A result is printed below its parent's, so it is held until the outermost test ends.
function result(text, status, name,    block, parent) {
	block = text "\n" held[name]
	delete held[name]
	delete running[name]
	if (mode == "quiet" && status != "FAIL:") return
	parent = name
	while (sub(/\/[^\/]*$/, "", parent)) {
		if (parent in running) {
			held[parent] = held[parent] indent(block)
			return
		}
	}
	printf "%s", block
	shown = name
}

function framed(text,    word) {
	split(text, word, " ")
	if (word[1] == "---") return result(text, word[2], word[3])
	if (word[1] != "===") {
		print text
		return
	}
	current = word[3]
	if (word[2] == "RUN") running[current] = 1
	if (mode == "verbose" && word[2] != "NAME") {
		print text
		shown = current
	}
}

NR == 1 { next }

at = index($0, "\026") {
	printf "%s", substr($0, 1, at - 1)
	framed(substr($0, at + 1))
	logging = 0
	next
}

{
	gsub(/[\016\017]/, "")
	logging = (current in running) && ($0 ~ /^    [^ ]+:[0-9]+: / || logging && $0 ~ /^        /)
	if (logging && mode == "quiet") {
		held[current] = held[current] $0 "\n"
		next
	}
	if (logging && shown != current) print "=== NAME  " (shown = current)
	print
}
