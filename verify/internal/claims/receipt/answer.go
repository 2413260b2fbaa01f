package receipt

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var answers = map[string]claims.Answer{
	"yes": claims.Yes, "pass": claims.Yes, "passed": claims.Yes, "met": claims.Yes, "satisfied": claims.Yes, "ok": claims.Yes,
	"예": claims.Yes, "통과": claims.Yes, "충족": claims.Yes, "是": claims.Yes, "通过": claims.Yes, "はい": claims.Yes, "合格": claims.Yes,
	"no": claims.No, "fail": claims.No, "failed": claims.No, "not met": claims.No, "unmet": claims.No, "not satisfied": claims.No,
	"not ok": claims.No, "not pass": claims.No, "not passed": claims.No, "いいえ": claims.No, "不合格": claims.No,
	"아니오": claims.No, "아니요": claims.No, "실패": claims.No, "미충족": claims.No, "否": claims.No, "失败": claims.No, "不通过": claims.No,
	"n/a": claims.NotApplicable, "na": claims.NotApplicable, "not applicable": claims.NotApplicable,
	"해당 없음": claims.NotApplicable, "해당없음": claims.NotApplicable, "不适用": claims.NotApplicable,
}

const (
	yesSigns = "✅✔✓☑"
	noSigns  = "❌✗✘✖"
	// checkLabel captures the number of "C3", "AC-3", "Criterion 3" or "기준 3".
	checkLabel = `(?:A?C|(?i:criterion|check|acceptance criterion)|기준)[ #-]?(\d{1,3})\b`
	trimmed    = " :\uff1a—–-|.,;→=>[]\ufe0f" + yesSigns + noSigns
)

var (
	leadingLabel = regexp.MustCompile(`^[^\pL\d\x00]*` + checkLabel + `[\])]?`)
	innerLabel   = regexp.MustCompile(`[\s;,|]` + checkLabel + `\s*[:=—–-]*\s*(?:YES|NO|N/A|PASS|FAIL)\b|[;.|]\s+VERDICT:`)
	word         = regexp.MustCompile(`(?i)n/a\b|not (?:met|satisfied|applicable|ok|pass(?:ed)?)\b|해당 없음|[\pL\d_]+`)
	quotation    = regexp.MustCompile(`"[^"]*"|“[^”]*”`)
	// An answer stands apart from the words around it.
	apartBefore = regexp.MustCompile(`(?:[:\x{ff1a}—–→⇒|\[(?…=\p{So}\x{fe0f}]|[-=]>|(?:^|[^-])--|\s-|[.)]\s)\s*$`)
	apartAfter  = regexp.MustCompile(`^\s*(?:$|[:\x{ff1a}—–→|\])(,;!。\x{ff08}\p{So}]|\.(?:\s|$)|--|-\s|[-=]>)`)
	// newSentence cannot follow the "no" of "NO secrets are logged", so the word before it is an answer.
	newSentence = regexp.MustCompile(`^\s+(?i:the|an?|it|its|this|these|there|they|i|because|since|but)\s`)
	// otherRun leads up to a result that may be another run's, as in "before: FAIL, after: PASS".
	otherRun = regexp.MustCompile(`(?i)\b(?:before|previously|expected)\s*[:(]\s*$`)
	// unfilled is a template's choice of answers, and blank its place for the basis.
	unfilled = regexp.MustCompile(`\b(?:YES ?[|/] ?NO|PASS ?[|/] ?FAIL)\b(?: ?[|/] ?N/A)?`)
	blank    = regexp.MustCompile(`^(?:<[^<>]*>|TODO|TBD)$`)
	// toolOutput is a test runner's line that a judge pasted without a fence.
	toolOutput = regexp.MustCompile(`^(?:---|===) |^(?:PASS|FAIL|FAILED):? \S+[./:]\S+(?: [(\[]?[\d.]+ ?m?s\)?| \[.*\]| - .*)?$|^(?:FAIL|FAILED) \(\w+=|^FAIL: \w+ \([\w.]+\)$`)
)

// ownWords hides code spans and quotations, keeping offsets.
func ownWords(text string) string {
	return quotation.ReplaceAllStringFunc(markdown.Mask(text), markdown.Hide)
}

// reading is one line taken as a check.
type reading struct {
	number   int
	labelled bool
	answer   claims.Answer
	// sure is set when the answer stands apart, and leads when it comes first.
	sure, leads bool
	// casual is set for an answer in small letters that does not come first, as in "Regressions found: no".
	casual bool
	basis  string
}

func readCheck(text string) reading {
	var r reading
	masked := ownWords(text)
	if m := leadingLabel.FindStringSubmatchIndex(masked); m != nil {
		r.labelled = true
		r.number, _ = strconv.Atoi(masked[m[2]:m[3]])
		r.answer = signIn(masked[:m[1]])
		text, masked = text[m[1]:], masked[m[1]:]
	}
	best := bestAnswer(unfilled.ReplaceAllStringFunc(masked, markdown.Hide))
	if best.rank == ordinary {
		if sign := signIn(masked); sign != claims.Unanswered {
			r.answer = sign
		}
		r.basis = strings.Trim(text, trimmed)
		if only := markdown.Spans(r.basis); r.labelled && len(only) > 0 && only[0].Code && r.answer == claims.Unanswered {
			r.answer = answers[strings.ToLower(only[0].Text)]
		}
		return r
	}
	r.answer, r.sure, r.leads, r.casual = best.answer, best.rank >= apart, best.leads, best.rank == apart
	r.basis = strings.Trim(strings.Trim(text[:best.start], trimmed+"(")+" — "+strings.TrimLeft(text[best.end:], trimmed+")"), " —")
	if blank.MatchString(strings.TrimLeft(text[best.end:], trimmed)) && best.leads {
		r.basis = ""
	}
	if markdown.Outside(r.basis) == "" {
		r.basis = strings.Trim(r.basis, "(). ")
	}
	return r
}

func signIn(masked string) claims.Answer {
	i := strings.IndexAny(masked, yesSigns+noSigns)
	switch {
	case i < 0:
		return claims.Unanswered
	case strings.IndexAny(masked, noSigns) == i:
		return claims.No
	}
	return claims.Yes
}

// rank is how much a word looks like the answer and not like part of a sentence.
type rank int

const (
	ordinary rank = iota
	// shouted is in capitals, and apart on one side: "NO the test is missing".
	shouted
	// apart is apart on both sides, in any case.
	apart
	// plain is apart and in capitals, or apart and first.
	plain
)

type candidate struct {
	answer     claims.Answer
	start, end int
	rank       rank
	leads      bool
}

// bestAnswer is the first word of the highest rank.
func bestAnswer(masked string) candidate {
	var best candidate
	first := len(masked) - len(strings.TrimLeft(masked, trimmed+"("))
	for _, at := range word.FindAllStringIndex(masked, -1) {
		written := masked[at[0]:at[1]]
		answer, ok := answers[strings.ToLower(written)]
		if !ok {
			continue
		}
		next := candidate{answer: answer, start: at[0], end: at[1], leads: at[0] == first}
		next.rank = rankOf(masked, next)
		// In "prints status: FAIL — PASS" the first word ends the criterion.
		adjacent := next.rank == plain && !best.leads && strings.Trim(masked[best.end:next.start], " :—–-→=>") == ""
		if next.rank > best.rank || adjacent {
			best = next
		}
		// "YES the old test gave: FAIL" starts with its answer, while "NO secrets are logged: YES" does not.
		if best.leads && (best.rank == plain || best.rank == shouted && best.answer != claims.No) {
			best.rank = plain
			break
		}
	}
	return best
}

func rankOf(masked string, c candidate) rank {
	const reach = 16
	written := masked[c.start:c.end]
	capitals := written == strings.ToUpper(written) && written != strings.ToLower(written)
	before := c.leads || apartBefore.MatchString(masked[max(c.start-reach, 0):c.start])
	after := apartAfter.MatchString(masked[c.end:min(c.end+reach, len(masked))]) || c.leads && newSentence.MatchString(masked[c.end:])
	switch {
	case after && otherRun.MatchString(masked[max(c.start-reach, 0):c.start]):
		return apart
	case before && after && (capitals || c.leads):
		return plain
	case before && after:
		return apart
	case capitals && (before || strings.Trim(masked[c.end:], " .") == ""):
		return shouted
	}
	return ordinary
}

var sharedLabel = regexp.MustCompile(`^C(\d{1,2}) ?(?:([-–~])|[,/&+]|and) ?C(\d{1,2})\b`)

// spreadAnswer repeats "C4, C5: N/A" for each check that it names. A range stands only for N/A: "C1-C6: YES" shows no checks.
func spreadAnswer(text string) []string {
	var own []string
	for m := sharedLabel.FindStringSubmatch(text); m != nil; m = sharedLabel.FindStringSubmatch(text) {
		from, _ := strconv.Atoi(m[1])
		to, _ := strconv.Atoi(m[3])
		if to <= from {
			break
		}
		text = text[len(m[0])-len(m[3])-1:]
		own = append(own, m[1])
		if m[2] != "" && readCheck(text).answer == claims.NotApplicable {
			for number := from + 1; number < to; number++ {
				own = append(own, strconv.Itoa(number))
			}
		}
	}
	for i, number := range own {
		own[i] = "C" + number + leadingLabel.ReplaceAllString(text, "")
	}
	return append(own, text)
}

// splitChecks cuts "C1: YES; C2: N/A" into its checks.
func splitChecks(text string) []string {
	masked := ownWords(text)
	if !leadingLabel.MatchString(masked) {
		return []string{text}
	}
	if sharedLabel.MatchString(text) {
		return spreadAnswer(text)
	}
	var parts []string
	start := 0
	latest := readCheck(text).number
	for _, m := range innerLabel.FindAllStringSubmatchIndex(masked, -1) {
		// Only the next number starts a check; any other refers to one.
		follows := m[2] >= 0 && masked[m[2]:m[3]] == strconv.Itoa(latest+1)
		if follows || m[2] < 0 && len(parts) > 0 {
			parts = append(parts, strings.TrimRight(text[start:m[0]], " ;,|-"))
			start, latest = m[0]+1, latest+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}
