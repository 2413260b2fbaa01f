// Package anneal reads the runs of anneal, a planner whose judge Hephaestus tries a plan before the work is written.
package anneal

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

const (
	role     = "hephaestus"
	runsRoot = ".anneal/runs/"
	// sharedFolder is Temper's, which every run overwrites.
	sharedFolder = "e2e-evidence/hephaestus"
)

var (
	runFile     = regexp.MustCompile(`(?i)\.(md|xml|ya?ml)$`)
	capturedExt = regexp.MustCompile(`(?i)\.(md|xml|ya?ml|txt|log|jsonl?|out|err|stdout|stderr|html|csv|diff|png|jpe?g|gif|webp)$`)
	// captureName keeps out data files that a build reads, such as a package.json.
	captureName = regexp.MustCompile(`(?i)^step|\.(md|txt|log|out|err|png|jpe?g)$|verdict|hephaestus|envelope|rollup|response|result|evidence|state|depth|score`)
	stateFile   = regexp.MustCompile(`^\.anneal/\w+-state\.json$`)
)

// Format is anneal's.
var Format = format.Format{
	Name:      "anneal",
	Signs:     []string{".anneal", sharedFolder},
	Committed: []string{runsRoot + "run/plan/plan.md", sharedFolder + "/build.log"},
	Read:      readRuns,
	Plan:      Plan,
}

// readRuns finds the runs whose folders the change writes to.
func readRuns(in format.Input) (format.Found, error) {
	reading := &format.Reading{Input: in}
	written := map[string]bool{}
	for _, file := range in.Files {
		written[file.Path] = file.Status != change.Deleted && file.New.ID != file.Old.ID
	}
	found := format.Found{IsEvidence: func(file string) bool {
		if !isEvidence(file) {
			return false
		}
		entry, err := in.Head.Entry(file)
		return err == nil && (entry.Kind == change.Regular || entry.Kind == change.Absent)
	}}
	dirs := runFolders(in.Change, written)
	isParsed := func(file string) bool { return isEvidence(file) && runFile.MatchString(file) }
	if err := cmp.Or(format.CheckRuns(dirs), format.CheckVolume(in.Change, format.MaxParsed, isParsed)); err != nil {
		return found, err
	}
	for i, dir := range dirs {
		r := &run{Files: reading.In(in.Head), reading: reading, ignores: in.Head.Ignores(), dir: dir, written: written, logs: map[string]string{}}
		found.Runs = append(found.Runs, r.read(i == len(dirs)-1))
	}
	for _, file := range in.Files {
		if len(dirs) == 0 && written[file.Path] && path.Dir(file.Path) == sharedFolder && isVerdict(file.Path) {
			cause := format.Say(claims.Place{Path: file.Path}, "no run under %s was committed with it, most likely because git ignores that folder", runsRoot)
			found.Runs = []claims.Run{{Plan: claims.Plan{Path: file.Path}, Unreadable: []claims.Statement{cause}}}
		}
	}
	return found, reading.Err
}

func isEvidence(file string) bool {
	inRun := strings.HasPrefix(file, runsRoot)
	if !inRun && !strings.HasPrefix(file, sharedFolder+"/") {
		return stateFile.MatchString(file)
	}
	return inRun && runFile.MatchString(file) || capturedExt.MatchString(file) && captureName.MatchString(path.Base(file))
}

// runFolders lists the runs that the change writes to, oldest first.
func runFolders(c *change.Change, written map[string]bool) []string {
	var dirs []string
	seen := map[string]bool{}
	for _, commit := range c.Commits {
		for _, file := range commit.Paths {
			rest, inRuns := strings.CutPrefix(file, runsRoot)
			id, _, inFolder := strings.Cut(rest, "/")
			if inRuns && inFolder && written[file] && isEvidence(file) && !seen[id] {
				seen[id], dirs = true, append(dirs, runsRoot+id)
			}
		}
	}
	return dirs
}

// run is one run while it is being read.
type run struct {
	*format.Files
	reading *format.Reading
	ignores change.Ignores
	dir     string
	written map[string]bool
	// folder is where the run's evidence is, and held is what that folder holds.
	folder string
	held   []string
	claims claims.Run
	// logs has the wording of each build log, and looked counts the lines of excerpts that were looked up in them.
	logs   map[string]string
	looked int
}

func (r *run) read(latest bool) claims.Run {
	r.claims = claims.Run{Plan: r.plan()}
	r.folder = sharedFolder
	for _, own := range []string{r.dir + "/evidence", r.dir + "/reviews/hephaestus-evidence"} {
		if r.Entry(own).Kind == change.Folder {
			r.folder = own
		}
	}
	r.held = r.list(r.folder)
	reports := r.runReports()
	// A later run has overwritten the shared folder, and answers for it.
	overwritten := r.folder == sharedFolder && !latest && len(reports) > 0
	if !overwritten {
		reports = append(r.folderReports(), reports...)
	}
	switch {
	case len(reports) > maxReports:
		r.Refuse(claims.Place{Path: reports[maxReports].path}, "with it the run has more than the limit of %d reports", maxReports)
	case len(reports) == 0 && len(r.held) == 0:
		r.claims.NoEvidence = "neither the run's XML nor " + sharedFolder + "/ was committed, most likely because git ignores them"
	default:
		passed := r.judge(reports)
		r.replayBuild(reports)
		if !overwritten {
			r.checkFolder(reports, passed)
		}
	}
	r.claims.Unreadable = r.Unreadable
	return r.claims
}

func (r *run) list(folder string) []string {
	var files []string
	for _, entry := range r.List(folder) {
		files = append(files, entry.Path)
	}
	slices.Sort(files)
	return files
}

// flaw states a break of the contract. The result can be amended until the next call.
func (r *run) flaw(kind claims.FlawKind, place claims.Place, text string, args ...any) *claims.Flaw {
	r.claims.Flaws = append(r.claims.Flaws, claims.Flaw{Kind: kind, Statement: format.Say(place, text, args...), Remedy: retryRemedy})
	return &r.claims.Flaws[len(r.claims.Flaws)-1]
}

const retryRemedy = "Have Hephaestus validate the plan again, and commit the run with all the evidence that it writes."

// judge makes one receipt of the reports, with the worst of their verdicts, and says whether that is a pass.
func (r *run) judge(reports []report) bool {
	receipt := claims.Receipt{Role: role, Duty: claims.JudgesRun, Trial: true, Path: r.folder + "/verdict.md", Missing: true}
	var pass *claims.Statement
	for _, report := range reports {
		for _, verdict := range report.verdicts {
			word := verdictWord(verdict.Text)
			if word == "PASS" {
				pass = &verdict
			}
			if receipt.Missing || receipt.Body.Verdict.Good && word != "PASS" {
				receipt.Path, receipt.Missing, receipt.Text = verdict.Place.Path, false, report.text
				receipt.Body.Verdict = claims.Verdict{Word: word, Good: word == "PASS", Line: verdict.Place.Line}
			}
		}
	}
	switch verdict := receipt.Body.Verdict; {
	case receipt.Missing && len(reports) > 0:
		receipt.Path, receipt.Missing, receipt.Unreadable = reports[0].path, false, true
		r.Refuse(claims.Place{Path: receipt.Path}, `it gives no overall verdict, such as "Verdict: PASS"`)
	case verdict.Good:
		for _, report := range reports {
			for _, failure := range report.failures {
				r.flaw(claims.Contradicted, failure.Place, `%s says "PASS" over %s`, role, failure.Text)
			}
		}
	case pass != nil:
		r.flaw(claims.Contradicted, pass.Place, `%s says "PASS" here, but %q in %q`, role, verdict.Word, receipt.Path)
	}
	r.claims.Receipts = []claims.Receipt{receipt}
	return receipt.Body.Verdict.Good
}

func (r *run) text(file string) string {
	data, _ := r.Merged(file)
	return withoutTerminalCodes(markdown.Text(data))
}

// document is empty for a file that is absent or refused.
func (r *run) document(file string) *markdown.Node {
	if document, ok := format.Parse(r.Files, file, markdown.Parse); ok {
		return document
	}
	return &markdown.Node{}
}
