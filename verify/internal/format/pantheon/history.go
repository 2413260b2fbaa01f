package pantheon

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// history is what all phases ask of the change.
type history struct {
	*format.Reading
	isEvidence func(string) bool
	touched    map[string]bool
	movedFrom  map[string]string
	// folders are those that hold a changed file, and byBase has the changed files by their last name.
	folders map[string]bool
	byBase  map[string][]string
	// The commits' positions, by the key of each tag in a subject, by the whole subject and by the short hash.
	byTag, byName map[string][]int
}

const shortHash = 7

// tag finds the id in "[T-01] text", and in "feat(T-01): text" for a project with its own commit template.
var tag = regexp.MustCompile(`[\[(]([^\])]+)[\])]`)

func newHistory(in format.Input, isEvidence func(string) bool) *history {
	h := &history{
		Reading: &format.Reading{Input: in}, isEvidence: isEvidence, touched: map[string]bool{}, movedFrom: map[string]string{},
		folders: map[string]bool{}, byBase: map[string][]string{}, byTag: map[string][]int{}, byName: map[string][]int{},
	}
	for _, file := range in.Files {
		h.touched[file.Path], h.movedFrom[file.Path] = true, file.OldPath
		h.byBase[path.Base(file.Path)] = append(h.byBase[path.Base(file.Path)], file.Path)
		for dir := path.Dir(file.Path); dir != "." && !h.folders[dir]; dir = path.Dir(dir) {
			h.folders[dir] = true
		}
	}
	for i, commit := range in.Commits {
		for _, file := range commit.Paths {
			h.touched[file] = true
		}
		subject, _, _ := strings.Cut(commit.Message, "\n")
		for _, m := range tag.FindAllStringSubmatch(subject, -1) {
			for _, id := range tokens(key(m[1])) {
				h.byTag[id] = append(h.byTag[id], i)
			}
		}
		h.byName[subject], h.byName[commit.ID[:shortHash]] = []int{i}, []int{i}
	}
	return h
}

func (h *history) touches(file claims.PlannedFile) bool {
	endsSo := func(changed string) bool { return strings.HasSuffix(changed, "/"+file.Path) }
	if h.touched[file.Path] || h.folders[strings.TrimSuffix(file.Path, "/")] || slices.ContainsFunc(h.byBase[path.Base(file.Path)], endsSo) {
		return true
	}
	if !isPattern(file.Path) {
		return false
	}
	covers := covering([]claims.PlannedFile{file, {Path: file.Path + "/"}})
	return slices.ContainsFunc(h.Files, func(changed change.File) bool { return covers(changed.Path) })
}

// commitsOf finds a task's commits by subject before hash, since a rebase changes the hash.
func (p *phase) commitsOf(id string, r report, byShortID map[string][]int) []int {
	for _, found := range [][]int{p.byTag[id], p.byName[r.commit], p.byName[r.commit[:min(len(r.commit), shortHash)]], byShortID[id]} {
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// commitsByShortID reads tags such as "[T1]" for "T1-SKILLS". A bare number may be an issue's, unless it is the id.
func (p *phase) commitsByShortID() map[string][]int {
	commits := map[string][]int{}
	for word, tagged := range p.byTag {
		if id := p.plan.resolve(word); p.plan.isIDLike(word) {
			commits[id] = append(commits[id], tagged...)
			slices.Sort(commits[id])
		}
	}
	return commits
}

const commitRemedy = "Commit each task by itself, in the plan's order, with its id in brackets at the start of the subject."

// readCommits holds each finished task against its commits. A squash or a rebase can explain whatever it finds.
func (p *phase) readCommits() {
	commits, first := map[string][]int{}, len(p.Commits)
	var uncommitted []string
	byShortID := p.commitsByShortID()
	for _, task := range p.run.Plan.Tasks {
		id := key(task.ID)
		r := p.summary.reports[id]
		if !r.finished() {
			continue
		}
		if commits[id] = p.commitsOf(id, r, byShortID); len(commits[id]) == 0 {
			uncommitted = append(uncommitted, task.ID)
			continue
		}
		first = min(first, commits[id][0])
	}
	if len(uncommitted) > 0 {
		p.doubt(newFlaw(claims.Unbacked, p.inSummary(0), "", "no commit is marked as the work of %.200q", strings.Join(uncommitted, ", ")), commitRemedy)
	}
	if first == len(p.Commits) {
		return
	}
	for _, task := range p.run.Plan.Tasks {
		if len(commits[key(task.ID)]) > 0 {
			p.checkOrder(task, commits)
			p.checkPaths(task, commits[key(task.ID)])
		}
	}
	p.checkGrowth(p.Commits[first].Tree)
	p.markHeld(commits)
}

func (p *phase) checkOrder(task claims.Task, commits map[string][]int) {
	own := commits[key(task.ID)][0]
	for _, need := range p.plan.needs[key(task.ID)] {
		if other := commits[need]; len(other) > 0 && other[0] > own {
			p.doubt(newFlaw(claims.Unbacked, claims.Place{Path: p.plan.Path, Line: task.Line}, task.ID,
				"task %s was committed in %.7s before %q, on which it depends", task.ID, p.Commits[own].ID, need), commitRemedy)
		}
	}
}

// checkPaths finds work on another task's files. A file that no task lists is a matter of scope.
func (p *phase) checkPaths(task claims.Task, commits []int) {
	if len(task.Files) == 0 {
		return
	}
	owns := covering(task.Files)
	for _, i := range commits {
		for _, file := range p.Commits[i].Paths {
			if !owns(file) && !p.isEvidence(file) && p.isPlanned(file) && !slices.Contains(p.summary.deviations, file) {
				p.doubt(newFlaw(claims.Unbacked, claims.Place{Path: file}, task.ID,
					"task %s's commit %.7s changes %q, which only another task lists", task.ID, p.Commits[i].ID, file), commitRemedy)
				return
			}
		}
	}
}

// checkGrowth finds files that joined the plan after the first task's commit with no deviation to explain them.
func (p *phase) checkGrowth(began *change.Tree) {
	data, _ := p.In(began).Bytes(p.plan.Path)
	before, err := parsePlan(p.plan.Path, data)
	if err != nil {
		return
	}
	wasPlanned := covering(before.AllFiles())
	for _, task := range p.run.Plan.Tasks {
		for _, file := range task.Files {
			if !wasPlanned(file.Path) && !slices.Contains(p.summary.deviations, file.Path) {
				p.doubt(newFlaw(claims.Unapproved, claims.Place{Path: p.plan.Path, Line: file.Line}, task.ID,
					"%q joined task %s's files after work began, and no deviation names it", file.Path, task.ID),
					"Record a [DEVIATION] for the file in the summary, and have it approved.")
			}
		}
	}
}

// markHeld gives a command its task's commit, where all work after that commit is that of later tasks.
func (p *phase) markHeld(commits map[string][]int) {
	ofTask := map[int]bool{}
	for _, own := range commits {
		for _, i := range own {
			ofTask[i] = true
		}
	}
	lastTask, lastOther := -1, -1
	for i, commit := range p.Commits {
		if ofTask[i] {
			lastTask = i
		} else if slices.ContainsFunc(commit.Paths, func(file string) bool { return !p.isEvidence(file) }) {
			lastOther = i
		}
	}
	for i, command := range p.run.Plan.Commands {
		if own := commits[key(command.Task)]; len(own) > 0 && lastOther < slices.Max(own) && slices.Max(own) < lastTask {
			p.run.Plan.Commands[i].HeldAt = p.Commits[slices.Max(own)].ID
		}
	}
}
