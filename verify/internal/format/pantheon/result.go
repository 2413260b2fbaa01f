package pantheon

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	passed = markdown.Vocabulary{"pass", "passed", "passes", "passing", "ok", "success", "successful", "succeeded"}
	failed = markdown.Vocabulary{"fail", "failed", "fails", "failing", "failure"}
	// hedged is a pass that is denied or only hoped for. "t" is what is left of "didn't".
	hedged = markdown.Vocabulary{"not", "t", "never", "no", "none", "cannot", "should", "would", "will", "must", "to", "expected", "assumed", "only", "partial", "partially", "partly"}
	unrun  = markdown.Vocabulary{"not run", "skipped", "pending", "todo", "expected", "expect"}
	// earlier is a failure that a pass may mention: one that is over, or one that did not happen.
	earlier  = markdown.Vocabulary{"before", "initially", "first", "previously", "without", "no", "0"}
	objects  = markdown.Vocabulary{"but", "still", "except", "however"}
	retried  = markdown.Vocabulary{"retry", "retries", "attempt", "attempts", "before", "initially", "after"}
	foreseen = markdown.Vocabulary{"expected", "expect", "expects", "expecting", "intended", "by design", "on purpose", "correctly", "as required", "no match", "no matches"}

	clauseEnd     = regexp.MustCompile(`[→⇒➜—–;,:|()。\x{ff0c}\x{ff1b}\x{ff1a}\x{ff08}\x{ff09}]|[-=]+>|\s-+\s|\.(?:\s|$)`)
	someFailed    = regexp.MustCompile(`(?i:\b[1-9]\d* (?:\w+ )?fail)|\bFAIL(?:ED)?\b`)
	failedCount   = regexp.MustCompile(`(?i)\b[1-9]\d* (?:\w+ )?fail`)
	opensWithPass = regexp.MustCompile(`(?i)^\W*pass(?:ed)?\b`)
	dashAfterPass = regexp.MustCompile(`(?i)^\W*pass(?:ed)?\s*[—–-][^;]*$`)
	exitStatus    = regexp.MustCompile(`(?i)\b(?:exit(?:ed|s)?(?: with)?(?:[ _-]?(?:code|status))?|return(?:ed)? code|rc)(?: was| of)?[\s:=]*(-?\d+)\b`)
	zeroWanted    = regexp.MustCompile(`(?i)\bexpect\w*[\s:]*(?:exit\s*)?(?:code\s*)?0\b`)
	mended        = regexp.MustCompile(`(?i)\b(?:(?:first|1st) (?:attempt|try|run)|attempt 1|before|initially)\b`)
	cleanExit     = regexp.MustCompile(`^\W*exit 0\W*$`)
	resultWord    = regexp.MustCompile(`(?i)^(?:pass(?:ed)?|fail(?:ed)?|-?\d+)$`)
)

// resultOf reads a task's verification with the bullets below it, and a result or exit code that stands beside it.
func resultOf(task *markdown.Node) field {
	var result field
	var parts []string
	add := func(node *markdown.Node, text string) {
		if result.line == 0 {
			result.line = node.Line
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	for _, label := range []string{"verification result", "verification status", "verification", "result"} {
		node := task.Field(markdown.Vocabulary{label})
		if node == nil {
			continue
		}
		add(node, node.Value)
		// What stands below a verdict is remarks and output.
		decided := field{text: node.Value}.isDecided()
		for _, child := range node.Children {
			if child.Kind != markdown.Code && !decided {
				add(child, child.Text)
			}
		}
		if result.text = strings.Join(parts, "; "); result.isDecided() {
			break
		}
	}
	if exit := task.Field(markdown.Vocabulary{"exit code", "exit status", "exit"}); exit != nil && !strings.Contains(result.text, exit.Text) {
		add(exit, exit.Text)
		result.text = strings.Join(parts, "; ")
	}
	return result
}

func (f field) isDecided() bool { return f.passes() || failed.In(prose(f.text)) }

// prose hides commands and their output, and keeps a verdict or an exit code that is merely set as code.
func prose(text string) string {
	var out strings.Builder
	for _, span := range markdown.Spans(text) {
		if !span.Code || resultWord.MatchString(span.Text) || exitStatus.FindString(span.Text) == span.Text {
			out.WriteString(span.Text)
		} else {
			out.WriteString(" ")
		}
	}
	return out.String()
}

// passes holds when some clause is a pass and none is a failure, other than one that a retry mended.
func (f field) passes() bool {
	text := prose(f.text)
	if choices.MatchString(text) || unrun.Starts(text) {
		return false
	}
	said := markdown.Outside(text)
	if len(markdown.Words(said)) == 0 {
		said = text
	}
	good, bad, wasRetried := false, false, retried.In(text)
	for _, clause := range clauseEnd.Split(exitStatus.ReplaceAllString(said, "exit $1"), -1) {
		words := markdown.Words(clause)
		switch {
		case len(words) == 0:
		case good && (earlier.In(clause) || foreseen.In(clause)):
		case good && opensWithPass.MatchString(said) && onlyRemarks(said, clause):
		case failed.Is(clause), !good && failed.Starts(clause), someFailed.MatchString(clause), strings.HasSuffix(strings.TrimSpace(clause), " FAIL"):
			bad = true
		case passed.Starts(clause):
			good, bad = true, bad && !wasRetried
		case passed.Is(words[len(words)-1]) && !hedged.In(clause) && words[0] != "0", cleanExit.MatchString(clause):
			good = true
		}
	}
	return good && !bad
}

// onlyRemarks says that a clause after an opening pass is a sentence about it and no result of its own. Its words cannot
// be understood in every language, so this goes by its form: it is in another script, or is a phrase after a dash.
func onlyRemarks(result, clause string) bool {
	if failed.Is(clause) || failedCount.MatchString(clause) || objects.In(clause) {
		return false
	}
	otherScript := strings.ContainsFunc(clause, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	return otherScript || dashAfterPass.MatchString(result) && len(markdown.Words(clause)) > 2
}

// verdict is the word to show for a result.
func (f field) verdict() string {
	words := markdown.Words(prose(f.text))
	side := failed
	if f.passes() {
		side = passed
	}
	if i := slices.IndexFunc(words, side.Is); i >= 0 {
		return key(words[i])
	}
	return f.word()
}

// ofTheCheck are the words that may share a clause with the check's own exit code. Any other, as in "bad input exits
// 2", makes it the exit code of something that the check tried.
var ofTheCheck = slices.Concat(passed, markdown.Vocabulary{"the", "verification", "command", "process", "script", "it", "with", "but", "and", "got", "actual", "non", "zero"})

// failingExit is the exit code other than 0 that a result records for the check itself, unless it or the plan's
// words say that this code was wanted.
func (f field) failingExit(planned string) string {
	text := zeroWanted.ReplaceAllString(prose(f.text), "")
	if foreseen.In(text) {
		return ""
	}
	code := ""
	for _, clause := range clauseEnd.Split(exitStatus.ReplaceAllString(text, "exit $1"), -1) {
		m := exitStatus.FindStringSubmatch(clause)
		if m == nil {
			continue
		}
		if strings.Trim(m[1], "0") == "" {
			return ""
		}
		others := markdown.Words(strings.Replace(clause, m[0], "", 1))
		if !slices.ContainsFunc(others, func(word string) bool { return !ofTheCheck.Is(word) }) {
			code = m[1]
		}
	}
	wanted := exitStatus.FindAllStringSubmatch(strings.ReplaceAll(planned, "`", ""), -1)
	if mended.MatchString(text) || slices.ContainsFunc(wanted, func(m []string) bool { return m[1] == code }) {
		return ""
	}
	return code
}
