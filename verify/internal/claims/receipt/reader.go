package receipt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// section is the part of a receipt that a line is in.
type section int

const (
	preamble section = iota
	checks
	findings
	notes
	// afterVerdict follows a verdict that ended the checks.
	afterVerdict
)

var (
	sectionLabels = map[section]markdown.Vocabulary{
		checks:   {"checks", "checklist", "criteria", "acceptance criteria", "검사", "점검", "체크리스트", "检查"},
		findings: {"findings", "finding", "issues", "발견 사항", "발견사항", "发现"},
		notes:    {"notes", "summary", "observations", "recommendations", "요약", "비고"},
	}
	resultLabels = markdown.Vocabulary{"result", "answer", "status", "outcome", "verdict", "결과", "판정"}
	totalLabels  = markdown.Vocabulary{"overall", "overall result", "final result", "result", "conclusion", "total", "결론"}
	numbered     = regexp.MustCompile(`^\d{1,3}[.)]\s`)
)

// sectionOf gives the section that a line opens, or preamble if it opens none, and the rest of the line.
func sectionOf(l line) (section, string) {
	if l.kind == markdown.Row || l.depth > 0 {
		return preamble, ""
	}
	label, rest, _ := strings.Cut(strings.Replace(l.text, "\uff1a", ":", 1), ":")
	if l.kind == markdown.Item && label != strings.ToUpper(label) {
		return preamble, ""
	}
	label = markdown.Outside(label)
	for opened, labels := range sectionLabels {
		if labels.Is(label) {
			return opened, strings.TrimSpace(rest)
		}
	}
	return preamble, ""
}

// draft is a check that later lines may still answer or back.
type draft struct {
	reading
	line
	details []string
}

// reader goes through a receipt's statements once.
type reader struct {
	section section
	drafts  []*draft
	// current is the check that the next line may belong to.
	current *draft
	verdict claims.Verdict
	// total is a line such as "Overall: PASS", which stands in for a missing verdict.
	total claims.Verdict
	// concluded is a verdict inside a sentence after the last check, which stands in for both.
	concluded claims.Verdict
	// checkedSince says that a check came after the last verdict, and awaiting that a bare "Verdict" label came last.
	checkedSince, awaiting bool
	open                   []claims.Remark
	// group is the label above the findings that follow, such as "Blocking:" or "Resolved:".
	group line
}

func read(lines []line) claims.Body {
	var r reader
	announced := slices.ContainsFunc(lines, func(l line) bool { opened, _ := sectionOf(l); return opened == checks })
	if !announced {
		r.section = checks
	}
	for _, l := range lines {
		r.take(l)
	}
	if !announced {
		r.drafts = slices.DeleteFunc(r.drafts, func(d *draft) bool { return d.answer == claims.Unanswered && !d.labelled })
	}
	body := claims.Body{Verdict: cmp.Or(r.verdict, r.total, r.concluded), OpenFindings: r.open}
	for i, d := range r.drafts {
		basis := strings.TrimSpace(d.basis + " " + strings.Join(d.details, " "))
		body.Checks = append(body.Checks, claims.Check{Number: cmp.Or(d.reading.number, i+1), Answer: d.answer, Basis: basis, Text: d.text, Line: d.line.number})
	}
	return body
}

func (r *reader) take(l line) {
	if l.kind == markdown.Code || l.kind == markdown.Paragraph && toolOutput.MatchString(l.text) {
		r.detail(l)
		return
	}
	if opened, rest := sectionOf(l); opened != preamble {
		if opened == notes && rest != "" {
			r.current = nil
			return
		}
		r.enter(opened)
		if rest == "" || l.kind == markdown.Table {
			return
		}
		l.kind, l.text, l.node = markdown.Paragraph, bullet.ReplaceAllString(rest, ""), nil
	}
	if l.kind == markdown.Row {
		r.row(l)
		return
	}
	for _, part := range splitChecks(l.text) {
		l.text = part
		if l.kind != markdown.Table && !r.answersCurrent(l) && !r.takeVerdict(l) && !r.takeFinding(l) {
			r.takeSentence(l)
		}
	}
}

// enter starts afresh at a second list of checks after a verdict: the judge appended a new round.
func (r *reader) enter(opened section) {
	if opened == checks && r.verdict.Word != "" && len(r.drafts) > 0 {
		*r = reader{verdict: r.verdict}
	}
	r.section, r.current, r.group = opened, nil, line{}
}

func (r *reader) detail(l line) {
	if r.current != nil {
		r.current.details = append(r.current.details, strings.Join(strings.Fields(l.text), " "))
	}
}

// below says that the line is nested in the current check.
func (r *reader) below(l line) bool {
	return r.current != nil && l.kind != markdown.Heading && (l.depth > r.current.depth || r.current.kind == markdown.Heading)
}

// answersCurrent takes "Result: PASS", or a line that starts with an answer, under a check that has none yet.
func (r *reader) answersCurrent(l line) bool {
	if r.current == nil || r.current.answer != claims.Unanswered || !r.below(l) && l.kind != markdown.Paragraph {
		return false
	}
	label, _, _ := strings.Cut(l.text, ":")
	check := readCheck(l.text)
	_, isVerdict := verdictValue(l.text)
	if !check.sure || check.labelled || !check.leads && !resultLabels.Is(label) || isVerdict && !r.below(l) {
		return false
	}
	r.current.answer = check.answer
	r.current.details = append(r.current.details, strings.Trim(strings.TrimPrefix(check.basis, label), " —"))
	return true
}

// takeVerdict lets a later verdict replace an earlier one, but a bad one only if something was checked in between.
func (r *reader) takeVerdict(l line) bool {
	value, labelled := verdictValue(l.text)
	if !labelled && r.awaiting {
		value, labelled = l.text, true
	}
	if !labelled || l.depth > 0 && r.current != nil && l.kind == markdown.Item {
		return false
	}
	r.awaiting, r.current = value == "", nil
	next := readVerdict(value, l.number)
	if isProse(next, value) {
		r.total = cmp.Or(r.total, next)
	} else if next.Word != "" && (r.verdict.Word == "" || r.verdict.Good || r.checkedSince) {
		r.verdict, r.checkedSince = next, false
	}
	if r.section == checks && len(r.drafts) > 0 {
		r.section = afterVerdict
	}
	return true
}

func (r *reader) takeSentence(l line) {
	verdict := concludes(l)
	if verdict.Word == "" || len(r.drafts) == 0 {
		r.takeCheck(l)
	} else if r.concluded.Word == "" || r.concluded.Good {
		r.concluded = verdict
	}
}

func (r *reader) takeCheck(l line) {
	text := l.text
	isNumbered := l.kind == markdown.Heading && numbered.MatchString(text)
	if isNumbered {
		text = numbered.ReplaceAllString(text, "")
	}
	check := readCheck(text)
	if check.answer == claims.Unanswered && r.section == checks && l.depth == 0 && l.node != nil && l.node.Ticked {
		check.answer = claims.Yes
	}
	answered := check.answer != claims.Unanswered
	label, value, _ := strings.Cut(text, ":")
	switch {
	case check.labelled && (check.sure || r.section == checks && (answered || l.kind != markdown.Paragraph || value != "")):
		r.add(check, l)
	case r.below(l) && (r.current.answer != claims.Unanswered || !check.sure):
		r.detail(l)
	case check.sure && totalLabels.Is(label) && l.kind != markdown.Item:
		r.total, r.current = readVerdict(value, l.number), nil
	case r.isRemark(check, l):
		r.current = nil
	case r.section == afterVerdict && l.kind == markdown.Item && check.sure:
		r.add(check, l)
	case r.section != checks:
		r.current = nil
	case l.kind == markdown.Item || isNumbered || answered && strings.ContainsFunc(check.basis, unicode.IsLetter) && standsAlone(check, text):
		r.add(check, l)
	case l.kind == markdown.Heading:
		r.current = nil
	case r.current != nil && l.number == r.current.line.number+1:
		r.detail(l)
	}
}

// isRemark tells "Regressions found: no", beside a list of labelled checks, from one more check.
func (r *reader) isRemark(check reading, l line) bool {
	beside := l.kind == markdown.Paragraph || r.section == afterVerdict
	return check.casual && beside && len(r.drafts) > 0 && r.drafts[len(r.drafts)-1].labelled
}

// standsAlone tells a check outside a list from a sentence such as "NO test was skipped".
func standsAlone(check reading, text string) bool {
	return check.sure || strings.HasPrefix(text, "FAIL ") || signIn(string([]rune(text)[:1])) != claims.Unanswered
}

// add drops a check with no answer that turns out to be only the title of the checks below it.
func (r *reader) add(check reading, l line) {
	if r.below(l) && r.current.answer == claims.Unanswered {
		r.drafts = r.drafts[:len(r.drafts)-1]
		if r.current.labelled && !check.labelled {
			check.number = r.current.reading.number
		}
	}
	if check.number == 0 && l.node != nil && l.depth == 0 {
		check.number = l.node.Number
	}
	r.current, r.checkedSince = &draft{reading: check, line: l}, true
	r.drafts, r.concluded = append(r.drafts, r.current), claims.Verdict{}
}
