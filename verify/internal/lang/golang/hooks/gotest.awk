# Turns a test binary's framed output back into what it prints with -v (mode "verbose") or without (mode "quiet").

# Lines are held one by one, since adding to a long text copies it.
function hold(name, line) { held[name, ++count[name]] = line }

function pass_on(line, parent) {
	if (parent == "") print line
	else hold(parent, "    " line)
}

# A result is printed below its parent's, so it is held until the outermost test ends.
function result(text, status, name,    parent, wanted, i) {
	delete running[name]
	parent = name
	while (!(parent in running) && sub(/\/[^\/]*$/, "", parent)) continue
	if (!(parent in running)) parent = ""
	wanted = mode != "quiet" || status == "FAIL:"
	if (wanted) pass_on(text, parent)
	for (i = 1; i <= count[name]; i++) {
		if (wanted) pass_on(held[name, i], parent)
		delete held[name, i]
	}
	delete count[name]
	if (wanted && parent == "") shown = name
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
		hold(current, $0)
		next
	}
	if (logging && shown != current) print "=== NAME  " (shown = current)
	print
}
