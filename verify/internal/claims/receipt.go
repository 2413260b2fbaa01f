package claims

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Duty is what a receipt is about.
type Duty string

// The duties that a harness can give its judges.
const (
	JudgesPlan Duty = "plan"
	JudgesTask Duty = "task"
	JudgesRun  Duty = "run"
	// RecordsRun is the agent's own record of running the work. It has no verdict.
	RecordsRun Duty = "record"
)

// Receipt is one piece of evidence that a harness requires.
type Receipt struct {
	// Role is the harness's word for the judge, as the report shows it.
	Role string
	Duty Duty
	// Task is the id of the task judged, for JudgesTask.
	Task    string
	Path    string
	Missing bool
	// Optional says that the harness asks for the receipt but finishes without it.
	Optional bool
	// Unreadable receipts have no Text; the run's Unreadable has the cause.
	Unreadable bool
	Text       string
	Body       Body

	// Trial says that the judge tried the plan before the work was written: it saw no commit, and shows files, not checks.
	Trial bool
	// Checklist is the number of checks that the role always answers, or 0 if it has no fixed list.
	Checklist int
	// PerCriterion says that the role answers one check for each of its task's criteria.
	PerCriterion bool
	Label        Label
	Dispatch     Dispatch
}

// Label is what a receipt's header says that the receipt is about.
type Label struct {
	// Invented is a value that the harness cannot have supplied. Nothing else in such a header counts.
	Invented *HeaderField
	// Misplaced is a value that belongs to another task, round or role.
	Misplaced *HeaderField
	// Plan is the digest of the plan that the judge was given.
	Plan *HeaderField
}

// Backing is what the harness's own log says about a receipt.
type Backing int

// NotLogged, the zero value, is for a receipt that the harness never logs.
const (
	NotLogged Backing = iota
	Dispatched
	// NotDispatched is for a log that has the run's other dispatches.
	NotDispatched
	// Altered is for a log that recorded other bytes.
	Altered
	// LogSilent is for a log that is absent, cut short or was not being written.
	LogSilent
)

// Dispatch is a receipt's backing, with the place in the log that was consulted.
type Dispatch struct {
	Backing Backing
	Log     Place
}

// Present says whether there is a text to judge.
func (r Receipt) Present() bool {
	return !r.Missing && !r.Unreadable
}

// Substance is the receipt's text without what a copier would adjust: its header, its title and all but its Wording.
func (r Receipt) Substance() string {
	lines := strings.Split(r.Text, "\n")
	for _, field := range r.Body.Header {
		holdsBody := len(r.Body.Checks) > 0 && field.Line >= r.Body.Checks[0].Line
		if !holdsBody && field.Line >= 1 && field.Line <= len(lines) {
			lines[field.Line-1] = ""
		}
	}
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if first >= 0 && strings.HasPrefix(lines[first], "#") {
		lines[first] = ""
	}
	return Wording(strings.Join(lines, "\n"))
}

// Wording is a text without what a formatter changes: white space, punctuation, Markdown marks and letter case.
func Wording(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.So) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Digests are the SHA-256 sums that a committed file can have had on the author's disk, since git may have changed
// its line ends, and an editor may have added a byte order mark.
func Digests(data []byte) []string {
	var sums []string
	for _, text := range [][]byte{data, bytes.TrimPrefix(data, []byte("\ufeff"))} {
		lf := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		for _, form := range [][]byte{text, lf, bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))} {
			sums = append(sums, fmt.Sprintf("%x", sha256.Sum256(form)))
		}
	}
	return sums
}
