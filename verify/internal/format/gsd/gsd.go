// Package gsd reads the plans of GSD. A plan has no mark of being done: the claim is the summary of the same name.
package gsd

import (
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
)

const name = "GSD"

// Format makes a run of each summary that the change adds.
var Format = format.Format{Name: name, Lists: []format.Tool{{Name: name, Signs: []string{".planning"}}}, Read: read, Plan: readFile}

var (
	inFolder = regexp.MustCompile(`(?i)(?:^|/)\.planning/`)
	// paper captures what a file's name starts with, and its kind.
	paper = regexp.MustCompile(`(?i)(?:^|/)\.planning/(?:phases|quick|milestones|workstreams)/(?:.*/)?((?:[^/]*-)?)(PLAN|SUMMARY|VERIFICATION)\.md$`)
)

// kindOf is "plan", "summary", "verification" or empty.
func kindOf(file string) (stem, kind string) {
	m := paper.FindStringSubmatch(file)
	if m == nil {
		return "", ""
	}
	return strings.ToLower(m[1]), strings.ToLower(m[2])
}

func readFile(file string, data []byte) (claims.Plan, bool, error) {
	if _, kind := kindOf(file); kind != "plan" {
		return claims.Plan{}, false, nil
	}
	read, err := parsePlan(file, data)
	return read, true, err
}

// finder is one search for summaries.
type finder struct {
	format.Reading
	allowance format.Allowance
}

func read(in format.Input) (format.Found, error) {
	f := finder{Reading: format.Reading{Input: in}}
	var runs []claims.Run
	// Tidying up moves a phase's folder, and git may not see that as a move.
	movedAway, lastOfPhase := map[string]bool{}, map[string]int{}
	for _, file := range in.Files {
		if file.Status == change.Deleted || file.Status == change.Renamed {
			movedAway[inPhase(file.OldPath)] = true
		}
	}
	for _, file := range in.Files {
		isNew := file.Status == change.Added || file.Status == change.Renamed && len(file.Added) > 0 && path.Base(file.OldPath) != path.Base(file.Path)
		if _, kind := kindOf(file.Path); kind != "summary" || !isNew || movedAway[inPhase(file.Path)] || !in.Searches() || in.IsTaken(file.Path) {
			continue
		}
		run := f.run(file.Path)
		if f.allowance.Admit(); f.allowance.Excess() != "" {
			refusal := format.Say(claims.Place{Path: file.Path}, "%s", f.allowance.Excess())
			runs = append(runs, claims.Run{Plan: claims.Plan{Path: file.Path, Loose: true}, Unreadable: []claims.Statement{refusal}})
			break
		}
		lastOfPhase[path.Dir(file.Path)], runs = len(runs), append(runs, run)
	}
	for _, file := range in.Files {
		last, begun := lastOfPhase[path.Dir(file.Path)]
		if _, kind := kindOf(file.Path); begun && kind == "verification" && file.Status != change.Deleted {
			f.addVerification(&runs[last], file.Path)
		}
	}
	isEvidence := func(file string) bool { return len(runs) > 0 && inFolder.MatchString(file) && !in.IsCode(file) }
	return format.Found{Runs: runs, IsEvidence: isEvidence}, f.Err
}

func inPhase(file string) string { return path.Base(path.Dir(file)) + "/" + path.Base(file) }

func (f *finder) run(summaryPath string) claims.Run {
	files := f.In(f.Head)
	record := claims.Receipt{Role: "summary", Duty: claims.RecordsRun, Path: summaryPath}
	data := files.Receipt(&record)
	run := claims.Run{Plan: claims.Plan{Path: summaryPath, Loose: true}, Receipts: []claims.Receipt{record}}
	if !record.Present() || !f.allowance.Spend(data) {
		run.Unreadable = files.Unreadable
		return run
	}
	done, err := parseSummary(data)
	if files.Accept(summaryPath, err) {
		run.Plan.Title, run.Plan.Tasks = done.title, []claims.Task{{ID: "1", Title: done.title}}
		if planPath := f.planOf(summaryPath); planPath != "" {
			read, _ := format.Parse(files, planPath, func(data []byte) (claims.Plan, error) {
				f.allowance.Spend(data)
				return parsePlan(planPath, data)
			})
			run.Plan, run.Plan.Path, run.Plan.Loose = read, planPath, true
		}
		done.apply(&run.Plan, f.Deferrals(run.Plan.Tasks))
		if done.failedCheck.Text != "" {
			done.failedCheck.Place.Path = summaryPath
			run.Unfinished = []claims.Statement{done.failedCheck}
		}
	}
	run.Unreadable = files.Unreadable
	return run
}

// planOf is empty for a summary whose plan was never committed, which GSD allows.
func (f *finder) planOf(summaryPath string) string {
	stem, _ := kindOf(summaryPath)
	siblings, err := f.Head.Children(path.Dir(summaryPath))
	f.Fail(err)
	for _, entry := range siblings {
		if other, kind := kindOf(entry.Path); kind == "plan" && other == stem {
			return entry.Path
		}
	}
	return ""
}

func (f *finder) addVerification(run *claims.Run, file string) {
	files := f.In(f.Head)
	if receipt, ok := format.Parse(files, file, parseVerification); ok && receipt.Body.Verdict.Word != "" {
		receipt.Path = file
		run.Receipts = append(run.Receipts, receipt)
	}
	run.Unreadable = append(run.Unreadable, files.Unreadable...)
}
