package control

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// LineControl puts a small wrong edit behind a switch on each of some lines, and looks for the tests that notice.
type LineControl struct {
	Files  []SwitchedFile
	Checks []Check
	// Changed are the change's own tests, which go first.
	Changed witnesses
	Rebuild []shell.Script
	Folders []string
	// Goals, if any, are all that is to be tried.
	Goals []Goal `json:",omitempty"`
}

// SwitchedFile is a file as it is at the head, with what is to be woven into it.
type SwitchedFile struct {
	sandbox.File
	Runtime []lang.Splice
	Lines   []SwitchedLine
}

// SwitchedLine is a line with the function that holds it.
type SwitchedLine struct {
	lang.Mutation
	Function lang.Span
}

// plannedLine is a line, and the control that measures it. Without one, its Why is set.
type plannedLine struct {
	Line
	mutation lang.Mutation
	control  string
}

// Unmeasured lists the lines of logic in some files, for when no control will measure them.
func Unmeasured(c Contents, why string) (lines []Line) {
	for _, f := range switchedFiles(c, sourcesOf(c)) {
		for _, line := range f.Lines {
			lines = append(lines, Line{Path: f.Path, Number: line.Line, Function: line.Function.Name, Code: line.Code, State: LineUnmeasured, Why: why})
		}
	}
	return lines
}

// prose is a literal of several words.
var prose = regexp.MustCompile(`"[^"\n]*\pL \pL[^"\n]*"|'[^'\n]*\pL \pL[^'\n]*'`)

const anyProse = `"…"`

// switchedFiles leaves out generated code, and lines that only moved or were only reworded.
func switchedFiles(c Contents, sources []*source) (files []SwitchedFile) {
	// A shorter line is too common to have come from anywhere.
	const shortestMoved = 14
	written, removed := map[string]bool{}, map[string]int{}
	for _, file := range c.Files.Of(policy.Source) {
		written[file.Path] = true
	}
	for _, s := range sources {
		for _, line := range s.Removed {
			removed[strings.TrimSpace(line.Text)]++
		}
	}
	next := 1
	for _, s := range sources {
		changed := lang.Changed{Lines: map[int]bool{}, Removed: joined(s.Removed), FirstSwitch: next}
		worded := setOf(strings.Split(prose.ReplaceAllString(changed.Removed, anyProse), "\n"))
		for _, line := range s.Added {
			text, bare := strings.TrimSpace(line.Text), prose.ReplaceAllString(line.Text, anyProse)
			if removed[text] > 0 && len(text) >= shortestMoved {
				removed[text]--
			} else if bare == line.Text || !worded[bare] {
				changed.Lines[line.Number] = true
			}
		}
		if !written[s.Path] || !s.New.IsFile() || len(changed.Lines) == 0 {
			continue
		}
		found := s.languages.Mutate(s.Path, s.new, changed)
		file := SwitchedFile{File: s.asItIs(), Runtime: found.Runtime}
		for _, m := range found.Lines {
			file.Lines, next = append(file.Lines, SwitchedLine{m, s.functionAt(m.Line).Span}), next+len(m.Edits)
		}
		if len(file.Lines) > 0 {
			files = append(files, file)
		}
	}
	return files
}

func (s *source) asItIs() sandbox.File { return written(s.New, s.new) }

// functionAt is the changed function that holds a line, or the zero function.
func (s *source) functionAt(line int) function {
	at, _ := slices.BinarySearchFunc(s.changed, line, func(f function, line int) int { return f.End - line })
	if at < len(s.changed) && s.changed[at].Start <= line {
		return s.changed[at]
	}
	return function{}
}

// planLines shares the lines out by function: first among the shards, and then among the jobs.
func (pl *planner) planLines(tasks []*taskWork) (lines []plannedLine, controls []Control) {
	checks := pl.lineChecks()
	if pl.checks.failed {
		return nil, nil
	}
	parts := make([]LineControl, max(1, pl.Jobs))
	var owners []int
	own := -1
	for _, f := range pl.switched {
		s := pl.sources[slices.IndexFunc(pl.sources, func(s *source) bool { return s.Path == f.Path })]
		listers := listing(tasks, s.File)
		// A finding is about all lines of one name, so those stay in one shard.
		held := map[string]bool{}
		for _, line := range f.Lines {
			if _, known := held[line.Function.Name]; !known {
				if held[line.Function.Name] = pl.Shard.Holds(f.Path, len(held)); held[line.Function.Name] {
					own++
				}
			}
			planned, owner := plannedLine{Line: pl.describe(s, listers, line), mutation: line.Mutation}, -1
			switch {
			case len(checks) == 0:
				planned.Why = "no check runs any code"
			case !held[line.Function.Name]:
				planned.Why = OtherShard
			default:
				owner = own % len(parts)
				parts[owner].add(f, line)
			}
			lines, owners = append(lines, planned), append(owners, owner)
		}
	}
	for i, part := range parts[:min(len(parts), own+1)] {
		part.Checks, part.Changed, part.Rebuild, part.Folders = checks, pl.changed, pl.Rebuild, pl.Folders
		id := digest(fmt.Sprint("lines ", i, " of ", len(parts), pl.Shard), nil, checks)
		for j, owner := range owners {
			if owner == i {
				lines[j].control = id
			}
		}
		if len(part.Files) > 0 {
			controls = append(controls, Control{ID: id, Head: pl.Head, Base: pl.Base, Lines: &part})
		}
	}
	return lines, controls
}

func (c *LineControl) add(f SwitchedFile, line SwitchedLine) {
	if len(c.Files) == 0 || c.Files[len(c.Files)-1].Path != f.Path {
		c.Files = append(c.Files, SwitchedFile{File: f.File, Runtime: f.Runtime})
	}
	last := &c.Files[len(c.Files)-1]
	last.Lines = append(last.Lines, line)
}

// lineChecks are those that may run the code. A build is among them only if a criterion may need what it leaves.
func (pl *planner) lineChecks() []Check {
	needsBuild := slices.ContainsFunc(pl.checks.all, func(c Check) bool { return c.Criterion != nil && !c.Unaided })
	return slices.DeleteFunc(slices.Clone(pl.checks.all), func(c Check) bool {
		return !c.Script.Has(shell.Test, shell.Artifact) && len(c.AtHead.Passed()) == 0 && (!needsBuild || !c.runsCode())
	})
}

// describe gives a line to a task only if it is no other's.
func (pl *planner) describe(s *source, listers []*taskWork, line SwitchedLine) Line {
	described := Line{
		Path: s.Path, Number: line.Line, Function: line.Function.Name, Code: line.Code, State: LineUnmeasured,
		Rejects: line.Rejects, Leaves: line.Leaves, Clause: line.Clause,
	}
	hasFunction := func(t *taskWork) bool {
		return slices.ContainsFunc(t.work.parts, func(p part) bool {
			return p.source == s && slices.ContainsFunc(p.alone, func(f function) bool { return f.Span == line.Function })
		})
	}
	spelled := spelledOutBy(listers, within(s.Added, lang.Span{Start: line.Line, End: line.Line}))
	if owners := firstWhere(listers, spelled, hasFunction, func(*taskWork) bool { return true }); len(owners) == 1 {
		described.Run, described.Task = owners[0].run, owners[0].id
	}
	if f := s.functionAt(line.Line); f.isNew && f.End-f.Start < 8 {
		described.Double = pl.doubleOf(f.BareName(), joined(within(s.Added, f.Span)))
	}
	return described
}

// doubleOf is the test file that works out in its own way what a function computes. A test that replaces a clock, a
// client or a limit has a reason to. One that replaces plain arithmetic tests only itself.
func (pl *planner) doubleOf(name, text string) string {
	definition := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\(([^()]+)\)[^\n;(){}:]*[{:]\s*return ([^\n;(){}]*[-+*/%<>][^\n;(){}]*)(?:[\n;}]|$)`)
	formula := func(code string) string {
		match := definition.FindStringSubmatch(code)
		if match == nil {
			return ""
		}
		parameters := setOf(word.FindAllString(match[1], -1))
		if !slices.ContainsFunc(word.FindAllString(match[2], -1), func(used string) bool { return parameters[used] && used != "self" }) {
			return ""
		}
		return strings.Join(strings.Fields(match[2]), "")
	}
	if actual := formula(text); actual != "" {
		for _, f := range pl.tests {
			if !f.inline && cmp.Or(formula(joined(f.Added)), actual) != actual {
				return f.Path
			}
		}
	}
	return ""
}
