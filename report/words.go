package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/report/internal/inert"
	"github.com/proofmark/proofmark/verify"
)

// look is how one state shows: on a page, and in a terminal with an SGR colour.
type look struct {
	emoji, symbol, color string
}

var (
	seenLook      = look{"✅", "✓", "32"}
	saidLook      = look{"💬", "~", "36"}
	uncheckedLook = look{"❔", "?", "2"}
	failedLook    = look{"❌", "✗", "31"}
	warningLook   = look{"⚠️", "!", "33"}
	noteLook      = look{"ℹ️", "i", "2"}
)

// status is a few words and their look.
type status struct {
	look
	words string
}

// legend explains the standings in the order of their strength.
var legend = []status{
	{seenLook, "observed: Proofmark ran it"},
	{saidLook, "attested: a judge says so"},
	{uncheckedLook, "unchecked"},
	{failedLook, "refuted or failed"},
}

const notTheAuthors = "Proofmark could not finish, through no fault of the change's author."

// furtherCauses leaves out a lone cause that the headline has just told.
func furtherCauses(r verify.Result) []string {
	if len(r.Causes) == 1 && strings.Contains(r.Headline, r.Causes[0]) {
		return nil
	}
	return r.Causes
}

func verdictStatus(v verify.Verdict) status {
	switch v {
	case verify.Pass:
		return status{seenLook, "Proofmark: pass"}
	case verify.Blocked:
		return status{failedLook, "Proofmark: blocked"}
	default:
		return status{warningLook, "Proofmark: unverified"}
	}
}

func standingStatus(s verify.Standing) status {
	switch s {
	case verify.Observed:
		return status{seenLook, string(s)}
	case verify.Attested:
		return status{saidLook, string(s)}
	case verify.Refuted:
		return status{failedLook, string(s)}
	default:
		return status{uncheckedLook, string(verify.Unchecked)}
	}
}

// receiptStatus never has the look of an observation, whatever the receipt says.
func receiptStatus(r verify.Receipt) status {
	says := "says " + columns.Clip(Plain(r.Verdict), 24)
	standing, refuted := status{saidLook, says}, status{failedLook, says + " (rejected)"}
	switch r.Verdict {
	case "missing":
		standing, refuted.words = status{uncheckedLook, r.Verdict}, r.Verdict
	case "":
		standing.words, refuted.words = "on record", "rejected"
	}
	if r.Standing == verify.Refuted {
		return refuted
	}
	return standing
}

func stepStatus(s verify.Step) status {
	if s.Kind == controlKind {
		return controlStatus(s.Outcome)
	}
	switch s.Outcome {
	case verify.StepNoResult:
		return controlStatus(s.Outcome)
	case verify.StepPassed:
		return status{seenLook, "passed"}
	case verify.StepTimedOut:
		return status{failedLook, "timed out"}
	default:
		return status{failedLook, fmt.Sprintf("failed, exit %d", s.ExitCode)}
	}
}

// stepFacts says why a step ran, where, what it counted and how long it took.
func stepFacts(s verify.Step) string {
	kind := s.Kind
	if try, onHead := strings.CutPrefix(s.Tree, "head"); kind == controlKind {
		kind = joinKnown(": ", kind, s.Tree)
	} else if onHead {
		kind += try
	} else if s.Tree != "" {
		kind += " on " + s.Tree
	}
	var tests string
	if total := s.Tests.Passed + s.Tests.Failed + s.Tests.Skipped; total > 0 {
		tests = joinKnown(", ", count(total, "test"), some(s.Tests.Failed, "failed"), some(s.Tests.Skipped, "skipped"))
	}
	return joinKnown(" · ", kind, tests, duration(s.Seconds))
}

func duration(seconds float64) string {
	if seconds < 60 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}

// commandLine stands for a command in a row, and says whether that is all of it.
func commandLine(command string, limit int) (line string, whole bool) {
	command = strings.TrimSpace(Plain(command))
	line, rest, _ := strings.Cut(command, "\n")
	if rest != "" {
		line += " …"
	}
	line = columns.Clip(line, limit)
	return line, line == command
}

// execution says how much of the product ran, or why none did.
func execution(r verify.Result) string {
	if len(r.Steps) == 0 {
		if r.NotExecuted == "" {
			return "Nothing was executed."
		}
		return "Nothing was executed: " + strings.TrimSuffix(r.NotExecuted, ".") + "."
	}
	if len(r.Causes) > 0 && r.Exercised != verify.ExercisedArtifact {
		// A step that was cut short may have run anything.
		return "These steps ran; the verification was not completed."
	}
	switch r.Exercised {
	case verify.ExercisedArtifact:
		return "The real artifact ran, not only its tests."
	case verify.ExercisedTests:
		return "Only tests ran; the real artifact did not."
	case verify.ExercisedNothing:
		return "Neither the real artifact nor any test ran."
	}
	return ""
}

// provenance names what was judged, and how.
func provenance(r verify.Result) string {
	labelled := func(label, value string) string {
		if value == "" {
			return ""
		}
		return label + " " + value
	}
	return joinKnown(" · ", labelled("head", shortCommit(r.Head)), labelled("base", shortCommit(r.Base)),
		labelled("depth", r.Depth), labelled("sandbox", r.Sandbox), labelled("image", r.Image))
}

func shortCommit(revision string) string {
	if len(revision) >= 40 && strings.Trim(revision, "0123456789abcdef") == "" {
		return revision[:7]
	}
	return revision
}

func place(f verify.Finding) string {
	if f.Path != "" && f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.Path, f.Line)
	}
	return f.Path
}

func waivedBy(w *verify.Waiver) string {
	return "by " + w.By + ": " + w.Reason
}

// findings are a result's findings by level.
type findings struct {
	blocks, warnings, notes []verify.Finding
}

func hasExcerpts(list []verify.Finding) bool {
	return slices.ContainsFunc(list, func(f verify.Finding) bool { return len(f.Excerpts) > 0 })
}

func byLevel(all []verify.Finding) findings {
	var split findings
	for _, f := range all {
		switch f.Level {
		case verify.Block:
			split.blocks = append(split.blocks, f)
		case verify.Warn:
			split.warnings = append(split.warnings, f)
		default:
			split.notes = append(split.notes, f)
		}
	}
	return split
}

// taskColumns are the columns that some task of a run has a value for.
type taskColumns struct {
	roles []string
	proof bool
}

func columnsOf(tasks []verify.Task) taskColumns {
	var c taskColumns
	for _, task := range tasks {
		c.proof = c.proof || task.Proof != ""
		for _, receipt := range task.Receipts {
			if !slices.Contains(c.roles, receipt.Role) {
				c.roles = append(c.roles, receipt.Role)
			}
		}
	}
	return c
}

func (c taskColumns) headings() []string {
	headings := []string{"Task"}
	for _, role := range c.roles {
		headings = append(headings, roleName(role))
	}
	if c.proof {
		headings = append(headings, "Proof")
	}
	return append(headings, "Standing")
}

// cells are a task's row, after its name. A cell with no look is bare text.
func (c taskColumns) cells(task verify.Task) []status {
	var cells []status
	for _, role := range c.roles {
		cells = append(cells, roleStatus(task.Receipts, role))
	}
	if c.proof {
		cells = append(cells, proofStatus(task.Proof))
	}
	return append(cells, standingStatus(task.Standing))
}

// roleStatus shows a role's last receipt, unless an earlier one is refuted.
func roleStatus(receipts []verify.Receipt, role string) status {
	cell := status{words: "–"}
	for _, receipt := range receipts {
		if receipt.Role == role && cell.look != failedLook {
			cell = receiptStatus(receipt)
		}
	}
	return cell
}

func roleName(role string) string {
	if role == "qa" || role == "e2e" {
		return strings.ToUpper(role)
	}
	letters := []rune(cmp.Or(strings.ReplaceAll(role, "-", " "), "receipt"))
	return strings.ToUpper(string(letters[0])) + string(letters[1:])
}

func taskName(task verify.Task) inert.Line {
	return inert.Prose(joinKnown(". ", task.ID, task.Title))
}

// tail keeps the end of a log, where a failure is told.
func tail(text string, keep int) string {
	// Cleaning is the costly part, so most of a long log is dropped before it.
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	dropped := max(0, len(lines)-keep)
	lines = strings.Split(strings.TrimRight(Plain(strings.Join(lines[dropped:], "\n")), "\n"), "\n")
	cut := dropped + max(0, len(lines)-keep)
	lines = lines[cut-dropped:]
	for i, line := range lines {
		lines[i] = columns.Clip(line, 300)
	}
	if cut > 0 {
		lines = slices.Insert(lines, 0, "… "+count(cut, "earlier line")+" left out")
	}
	return strings.Join(lines, "\n")
}

func count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun == "criterion":
		return fmt.Sprintf("%d criteria", n)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// some is empty when there are none.
func some(n int, what string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s", n, what)
}

func joinKnown(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func blank(text string) bool {
	return strings.TrimSpace(text) == ""
}
