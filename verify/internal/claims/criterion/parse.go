package criterion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// longest bounds a criterion that is read for commands.
const longest = 2000

// A criterion's outline is its prose, with one of these marks in place of each code span and quoted text.
const (
	spanMark = "`"
	// subjectMark is a command that an expectation follows.
	subjectMark = "\x00"
)

var (
	span = regexp.MustCompile("``(.+?)``|`([^`]+)`|\"([^\"`]+)\"|“([^”`]+)”")
	wide = strings.NewReplacer("，", ",", "。", ".", "；", ";", "：", ":", "（", "(", "）", ")", "’", "'", subjectMark, "")

	leadIn = phrase(`(?:(?:verify|verification|check|confirm|tests?|acceptance|command|running|run|the command|that|both|运行|执行) ?)*`)
	// label names what the command after it shows.
	label    = phrase("[^`\x00:]+: ?")
	subjects = phrase("[`\x00](?:(?:,? and|,| ?[、和与와과]) ?[`\x00])*")
	// filler may stand between a command and what is said of it.
	filler = phrase(`(?:[ :→⇒—–]|->|=>|(?:still|now|also|both|all|each|should|must|will|then|expect(?:ed|s)?|` +
		`\(?(?:run )?(?:from|at|in) (?:the )?(?:repo|repository|project) root)\b\)?|[이가은는을를] |실행(?: ?시| 결과|하면)|[后时应的会]|仍然?|执行|运行)*`)
	joint    = phrase(`(?:[ ,;.]|(?:and|with|but|it)\b|그리고|이고|并且?|且)*`)
	conjunct = phrase(` ?(?:[;.] |,? ?and |,? ?with (?:every|all|no) |, ?[并且])`)
	remark   = phrase(` ?(?:\([^()]*\)|[—–] .*)`)
	// condition marks words that tie a criterion to a time, a place or a state that a clean checkout may not have.
	condition = regexp.MustCompile(`(?i)\b(?:if|when|whenever|while|unless|until|before|after|once|given|except|or|otherwise|assuming|` +
		`requires?|needs?|running|from|inside|cwd|directory|folder|yet|later|initially|at first|for now|manual\w*|optional\w*|` +
		`only (?:on|in|with)|on (?:windows|macos|linux|ci|main)|red|step|tasks?|set|using)\b|(?:\bin|\bunder|\(with) .?\x60|\bin \S+/|` +
		`경우|이전|전에|후에|에서|상태|또는|如果|之前|之后|目录|或`)
	// looseVerb matches the verbs whose object may be a file or an effect, and not what the command prints.
	looseVerb    = regexp.MustCompile(`(?i)\b(?:write|emit|produce|give|yield|report|list)`)
	namesOutput  = regexp.MustCompile(`(?i)\b(?:output|line|message)`)
	errorStream  = regexp.MustCompile(`(?i)stderr|standard error|표준 ?(오류|에러)|标准错误`)
	outputStream = regexp.MustCompile(`(?i)stdout|standard output|표준 ?출력|标准输出`)
)

// reader consumes a criterion's outline from the left.
type reader struct {
	rest  string
	spans []string
}

// Parse reads a criterion that is a command with a plain expectation. It is false for any other, and when in doubt.
func Parse(text string) (Check, bool) {
	if len(text) > longest {
		return Check{}, false
	}
	r, ok := outline(text)
	if !ok {
		return Check{}, false
	}
	if condition.MatchString(label.FindString(r.rest)) {
		return Check{}, false
	}
	r.take(label)
	r.take(leadIn)
	var checks []Check
	for {
		more, ok := r.statement()
		if !ok {
			return Check{}, false
		}
		checks = append(checks, more...)
		next := *r
		if next.take(joint); !strings.HasPrefix(next.rest, subjectMark) {
			break
		}
		*r = next
	}
	first := checks[0]
	first.Also = checks[1:]
	if strings.Trim(r.rest, " .;") != "" {
		// What follows "and" adds to the criterion. Anything else may qualify it.
		first.Partial = true
		if !conjunct.MatchString(r.rest) || condition.MatchString(r.rest) {
			return Check{}, false
		}
	}
	return first, true
}

// outline sets a criterion's spans apart from its prose. It is false unless the first span is code.
func outline(text string) (*reader, bool) {
	r := &reader{}
	var prose []string
	done := 0
	for _, at := range span.FindAllStringIndex(text, -1) {
		prose = append(prose, wide.Replace(text[done:at[0]]))
		r.spans = append(r.spans, strings.TrimSpace(strings.Join(span.FindStringSubmatch(text[at[0]:at[1]])[1:], "")))
		if done == 0 && text[at[0]] != '`' {
			return nil, false
		}
		done = at[1]
	}
	prose = append(prose, wide.Replace(text[done:]))
	if strings.Contains(strings.Join(prose, ""), spanMark) {
		return nil, false
	}
	for i, text := range slices.Backward(r.spans) {
		r.rest = prose[i+1] + r.rest
		r.rest = markOf(text, r.rest) + r.rest
	}
	r.rest = squeezed(prose[0] + r.rest)
	return r, true
}

// markOf decides whether a span is a command or an expected text. It is a command if an expectation follows it.
func markOf(text, after string) string {
	after = strings.TrimPrefix(after, filler.FindString(after))
	if _, ok := command(text); ok && slices.ContainsFunc(clauses, func(c clause) bool { return c.phrase.MatchString(after) }) {
		return subjectMark
	}
	return spanMark
}

// take consumes a phrase, if it comes next.
func (r *reader) take(pattern *regexp.Regexp) (said, bool) {
	match := pattern.FindStringSubmatch(r.rest)
	if match == nil {
		return said{}, false
	}
	held := strings.Count(match[0], spanMark) + strings.Count(match[0], subjectMark)
	s := said{texts: slices.Clone(r.spans[:held])}
	r.rest, r.spans = r.rest[len(match[0]):], r.spans[held:]
	for i, name := range pattern.SubexpNames() {
		if name == "number" && match[i] != "" {
			s.texts = append(s.texts, strings.Replace(strings.ToLower(match[i]), "zero", "0", 1))
		}
	}
	if errorStream.MatchString(match[0]) {
		s.stream = stderr
	} else if outputStream.MatchString(match[0]) {
		s.stream = stdout
	}
	if s.stream == either && !namesOutput.MatchString(match[0]) {
		s.loose = looseVerb.MatchString(match[0])
	}
	s.loose = s.loose || s.stream == either && strings.HasPrefix(match[0], "outputs ") && slices.ContainsFunc(s.texts, fileName.MatchString)
	return s, true
}

// statement reads one command or several, and what they all have to do.
func (r *reader) statement() ([]Check, bool) {
	commands, ok := r.take(subjects)
	if !ok {
		return nil, false
	}
	var checks []Check
	predicate := *r
	for _, text := range commands.texts {
		script, ok := command(text)
		check := Check{Script: script}
		if *r = predicate; !ok || !r.expectations(&check) || !check.finish() {
			return nil, false
		}
		checks = append(checks, check)
	}
	return checks, true
}

// expectations reads clauses and remarks for as long as there are any. It is false if a remark is a condition.
func (r *reader) expectations(check *Check) bool {
	for {
		next := *r
		next.take(joint)
		next.take(filler)
		if next.clause(check) {
			*r = next
			continue
		}
		aside := remark.FindString(r.rest)
		if aside == "" || condition.MatchString(aside) {
			return aside == ""
		}
		r.take(remark)
	}
}

func (r *reader) clause(check *Check) bool {
	for _, clause := range clauses {
		next, changed := *r, *check
		if s, ok := next.take(clause.phrase); ok && clause.apply(&changed, s) {
			*r, *check = next, changed
			return true
		}
	}
	return false
}

// finish settles which streams are meant. It is false for a check that states nothing, and for tests or a build that
// have to fail, which describes the time before the work.
func (c *Check) finish() bool {
	merged := strings.Contains(c.Script.Text, "2>&1") || strings.Contains(c.Script.Text, "|&")
	complains := c.wantsFailure() || searches(c.Script) || slices.ContainsFunc(c.Prints, func(p printed) bool { return p.Stream == stderr })
	for i := range c.Prints {
		p := &c.Prints[i]
		switch {
		case merged:
			p.Stream = either
		case p.Form == nothing && p.Stream == either && complains:
			p.Stream = stdout
		}
	}
	mayTest := c.Script.Has(shell.Test, shell.Build) || slices.ContainsFunc(c.Script.Calls, shell.Call.IsTarget)
	return (c.Exit != unstated || len(c.Prints) > 0) && (!c.WantsRed() || !mayTest || slices.ContainsFunc(c.Script.Calls, shell.Call.IsProgram))
}
