# Prints a test binary's output without the lines that the switches logged. Those go to the survey, once for each test
# that was running, and so does each test's time.
function note(line) {
	if (!(line in noted)) {
		noted[line] = 1
		# One write for each line keeps those of several packages apart.
		print line >>survey
		fflush(survey)
	}
}
BEGIN { survey = ENVIRON["PROOFMARK_SURVEY"]; folder = ENVIRON["PROOFMARK_FOLDER"] }
at = index($0, "\037") {
	if (split(substr($0, at), field, "\t") == 3) {
		printf "%s", substr($0, 1, at - 1)
		start = field[1] "\t" field[2] "\t" folder
		known = 0
		for (test in running) {
			note(start "::" test)
			known = 1
		}
		if (!known || field[3] == "*") note(start)
		next
	}
}
at = index($0, "\026") {
	split(substr($0, at + 1), word, " ")
	if (word[3] != "" && word[3] !~ /\//) {
		if (word[2] == "RUN" || word[2] == "CONT") running[word[3]] = 1
		if (word[2] == "PAUSE" || word[1] == "---") delete running[word[3]]
		if (word[1] == "---") note("\037time\t" substr(word[4], 2, length(word[4]) - 3) "\t" folder "::" word[3])
	}
}
{ print }
