// Package pantheon reads the phases of the Pantheon harness: a plan, its gates and the builder's summary.
package pantheon

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// Format is Pantheon's.
var Format = format.Format{
	Name:      "Pantheon",
	Signs:     []string{path.Dir(configPath), "phases/*/" + auditFile, "phases/*/" + summaryFile},
	Committed: []string{"phases/01/" + summaryFile},
	Read:      readPhases,
	Plan:      Plan,
}

// The files of a phase, in any letter case.
const (
	planFile     = "PLAN.md"
	auditFile    = "AUDIT.md"
	contractFile = "CONTRACT.md"
	summaryFile  = "EXECUTION-SUMMARY.md"
	verifyFile   = "VERIFY-REPORT.md"
	specFile     = "SPEC.md"
)

const configPath = ".pantheon/config.json"

// roleOf is the file of a phase that a path would be, if any.
func roleOf(file string) string {
	for _, known := range []string{planFile, auditFile, contractFile, summaryFile, verifyFile, specFile} {
		if strings.EqualFold(path.Base(file), known) {
			return known
		}
	}
	return ""
}

// readPhases makes a run of each phase whose files the change touches, unless the base had finished it.
func readPhases(in format.Input) (format.Found, error) {
	seen, isPhase := map[string]bool{}, map[string]bool{}
	found := format.Found{IsEvidence: func(file string) bool {
		dir, isText := path.Dir(file), strings.EqualFold(path.Ext(file), ".md")
		switch {
		case file == configPath, dir == path.Dir(configPath) && isText:
			return true
		case file == specFile:
			return len(isPhase) > 0
		}
		return isPhase[dir] && (roleOf(file) != "" || isText && path.Base(path.Dir(dir)) == "phases")
	}}
	work := newHistory(in, found.IsEvidence)
	var phases []*phase
	for _, file := range in.Files {
		dir := path.Dir(file.Path)
		if roleOf(file.Path) == "" || seen[dir] {
			continue
		}
		seen[dir] = true
		if p := openPhase(work, dir); p != nil {
			isPhase[dir], phases = true, append(phases, p)
		}
	}
	isParsed := func(file string) bool { return roleOf(file) != "" && isPhase[path.Dir(file)] }
	if err := format.CheckVolume(in.Change, format.MaxParsed, isParsed); err != nil {
		return found, err
	}
	var plans []string
	for _, p := range phases {
		belongs := p.read()
		if p.run.Unreadable = p.head.Unreadable; belongs {
			found.Runs, plans = append(found.Runs, p.run), append(plans, p.run.Plan.Path)
		}
		if err := format.CheckRuns(plans); err != nil {
			return found, err
		}
	}
	return found, work.Err
}

// phase is one folder on its way to being a run.
type phase struct {
	*history
	head *format.Files
	// paths has the folder's files by their roles.
	paths   map[string]string
	plan    phasePlan
	summary summary
	run     claims.Run
	// isPlanned tells the files that some task lists.
	isPlanned func(string) bool
}

// openPhase returns nil for a folder without a plan in Pantheon's format.
func openPhase(work *history, dir string) *phase {
	if dir == "." {
		dir = ""
	}
	entries, err := work.Head.Children(dir)
	work.Fail(err)
	p := &phase{history: work, head: work.In(work.Head), paths: map[string]string{}}
	for _, entry := range entries {
		p.paths[roleOf(entry.Path)] = entry.Path
	}
	if p.paths[planFile] == "" {
		return nil
	}
	if data, _ := p.head.Bytes(p.paths[planFile]); !isPlan(data) {
		return nil
	}
	p.run.Plan.Path = p.paths[planFile]
	return p
}

// read fills in the run, and reports whether it belongs to the pull request.
func (p *phase) read() bool {
	var planned, summarised bool
	p.plan, planned = format.Parse(p.head, p.paths[planFile], func(data []byte) (phasePlan, error) { return parsePlan(p.paths[planFile], data) })
	if !planned {
		return true
	}
	if p.paths[summaryFile] == "" && p.plan.isFast() && p.touched[progressPath] && p.head.Entry(progressPath).IsFile() {
		p.paths[summaryFile] = progressPath
	}
	file := p.paths[summaryFile]
	p.summary, summarised = format.Parse(p.head, file, func(data []byte) (summary, error) { return parseSummary(file, data, p.plan) })
	p.isPlanned = covering(p.plan.AllFiles())
	p.choosePlan()
	if len(p.run.Plan.Tasks) == 0 {
		return false
	}
	p.readGates()
	p.run.Flaws = append(p.run.Flaws, p.plan.tangles()...)
	if summarised {
		p.readReports()
		p.readCommits()
		p.readVerifier()
		p.run.Plan.Commands = append(p.run.Plan.Commands, p.sensors()...)
	} else if file == "" {
		p.run.NoEvidence = fmt.Sprintf("there is no %q beside it", summaryFile)
	}
	return true
}

// choosePlan leaves out the tasks that the base had finished, and the commands of those that are still to come.
func (p *phase) choosePlan() {
	earlier, later := p.finishedOnBase(), p.notBegun()
	share := func(whole claims.Plan) claims.Plan {
		whole.Tasks = slices.DeleteFunc(slices.Clone(whole.Tasks), func(task claims.Task) bool { return earlier[key(task.ID)] })
		whole.Commands = slices.DeleteFunc(slices.Clone(whole.Commands), func(command claims.Command) bool {
			return earlier[key(command.Task)] || later[key(command.Task)]
		})
		return whole
	}
	p.run.Plan = share(p.plan.Plan)
	p.run.Plan.Deviations = p.summary.deviations
	p.run.Plan.Reread = func(data []byte) claims.Plan {
		version, _ := parsePlan(p.plan.Path, data) // A draft that cannot be read promised nothing.
		return share(version.Plan)
	}
}

func (p *phase) finishedOnBase() map[string]bool {
	finished := map[string]bool{}
	// Every fast-track plan counts from 1 again, so the log on the base speaks of other tasks.
	if p.summary.path == "" || p.summary.path == progressPath {
		return finished
	}
	data, _ := p.In(p.MergeBase).Bytes(cmp.Or(p.movedFrom[p.summary.path], p.summary.path))
	before, _ := parseSummary(p.summary.path, data, p.plan) // What cannot be read finished nothing.
	for id, r := range before.reports {
		finished[id] = r.finished() && p.summary.reports[id].finished()
	}
	return finished
}

// notBegun are the tasks that are not reported done, and whose files changed only as far as finished tasks explain.
func (p *phase) notBegun() map[string]bool {
	var explained []claims.PlannedFile
	for _, task := range p.plan.Tasks {
		if p.summary.reports[key(task.ID)].finished() {
			explained = append(explained, task.Files...)
		}
	}
	isExplained := covering(explained)
	unexplained := slices.DeleteFunc(slices.Clone(p.Files), func(file change.File) bool { return isExplained(file.Path) || p.isEvidence(file.Path) })
	waiting := map[string]bool{}
	for _, task := range p.plan.Tasks {
		if !p.summary.reports[key(task.ID)].status.says(done) {
			owns := covering(task.Files)
			waiting[key(task.ID)] = !slices.ContainsFunc(unexplained, func(file change.File) bool { return owns(file.Path) })
		}
	}
	return waiting
}

func newFlaw(kind claims.FlawKind, place claims.Place, task, text string, args ...any) claims.Flaw {
	return claims.Flaw{Kind: kind, Task: task, Statement: format.Say(place, text, args...)}
}

func (p *phase) state(flaw claims.Flaw, remedy string) {
	flaw.Remedy = remedy
	p.run.Flaws = append(p.run.Flaws, flaw)
}

func (p *phase) doubt(flaw claims.Flaw, remedy string) {
	flaw.Doubtful = true
	p.state(flaw, remedy)
}
