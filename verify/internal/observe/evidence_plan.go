package observe

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// PlanHistory is a plan's committed versions.
type PlanHistory struct {
	// ByDigest finds a version by any digest that it can have had on the author's disk.
	ByDigest map[string]PlanVersion
	// Binding lists the versions that the work is held to: the one in force when work began, then each later one.
	Binding []PlanVersion
}

// PlanVersion is a plan as one commit has it.
type PlanVersion struct {
	Commit string
	// Plan has no tasks if this version cannot be read.
	Plan claims.Plan
	// Current says that it is the plan at the head, line ends and ticked boxes aside.
	Current bool
}

// maxTickedTasks bounds the half-ticked forms of a plan that are hashed.
const maxTickedTasks = 64

var tickedBox = regexp.MustCompile(`(?m)^([ \t>]*(?:[-*+]|\d+[.)])[ \t]+)\[[xX]\]`)

func untick(text []byte) []byte {
	return tickedBox.ReplaceAll(text, []byte("$1[ ]"))
}

func plainPlan(text []byte) []byte {
	return untick([]byte(markdown.Text(text)))
}

// planEdit is one version of a plan's text. from is the index of the commit that wrote it, or -1 for the merge base.
type planEdit struct {
	from int
	tree *change.Tree
	text []byte
}

func readPlanHistory(c *change.Change, files project.Files, run claims.Run) (PlanHistory, error) {
	edits, err := planEdits(c, run.Plan.Path)
	if err != nil || len(edits) == 0 {
		return PlanHistory{}, err
	}
	head, err := c.Head.Read(run.Plan.Path)
	if err != nil {
		return PlanHistory{}, err
	}
	history := PlanHistory{ByDigest: map[string]PlanVersion{}}
	remember := func(version PlanVersion, forms ...[]byte) {
		for _, form := range forms {
			for _, digest := range claims.Digests(form) {
				history.ByDigest[digest] = version
			}
		}
	}
	began := workBegan(c, files, run, edits[0].from)
	plainHead := plainPlan(head)
	for _, edit := range edits {
		version := PlanVersion{edit.tree.Commit, reread(run.Plan, edit.text), bytes.Equal(plainPlan(edit.text), plainHead)}
		remember(version, edit.text, untick(edit.text))
		if edit.from <= began {
			history.Binding = nil
		}
		history.Binding = append(history.Binding, version)
	}
	remember(PlanVersion{c.Head.Commit, run.Plan, true}, tickedByTask(head, run.Plan.Tasks)...)
	return history, nil
}

func reread(current claims.Plan, text []byte) claims.Plan {
	if current.Reread != nil {
		return current.Reread(text)
	}
	read, _ := plan.Parse(current.Path, text) // A draft that cannot be read promised nothing.
	return read
}

// tickedByTask gives a plan as it stood between tasks, when boxes were ticked along the way but committed at the end.
func tickedByTask(text []byte, tasks []claims.Task) [][]byte {
	unticked := untick(text)
	forms := [][]byte{text, unticked}
	if bytes.Equal(text, unticked) {
		return forms
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	for _, task := range tasks[:min(len(tasks), maxTickedTasks)] {
		done := bytes.Join(lines[:min(task.Line, len(lines))], nil)
		forms = append(forms, slices.Concat(done, unticked[len(done):]))
	}
	return forms
}

// planEdits lists a plan's versions oldest first, through a rename within its folder.
func planEdits(c *change.Change, name string) ([]planEdit, error) {
	var edits []planEdit
	for i := len(c.Commits) - 1; i >= -1; i-- {
		tree := c.MergeBase
		if i >= 0 {
			if tree = c.Commits[i].Tree; !slices.Contains(c.Commits[i].Paths, name) {
				continue
			}
		}
		text, err := tree.ReadIfFile(name)
		if err != nil {
			return nil, err
		}
		if text != nil {
			edits = append(edits, planEdit{i, tree, text})
		}
		if i >= 1 {
			if name, err = formerName(c.Commits[i], c.Commits[i-1].Tree, name); err != nil {
				return nil, err
			}
		}
	}
	slices.Reverse(edits)
	return edits, nil
}

// formerName is the name under which the tree before a commit had the same plan, which is told by its title.
func formerName(commit change.Commit, before *change.Tree, name string) (string, error) {
	if entry, err := before.Entry(name); err != nil || entry.Kind != change.Absent {
		return name, err
	}
	text, err := commit.Tree.ReadIfFile(name)
	if err != nil {
		return name, err
	}
	for _, other := range commit.Paths {
		if path.Dir(other) != path.Dir(name) {
			continue
		}
		left, leftErr := commit.Tree.Entry(other)
		old, oldErr := before.ReadIfFile(other)
		if err := errors.Join(leftErr, oldErr); err != nil {
			return name, err
		}
		if left.Kind == change.Absent && bytes.Equal(titleLine(old), titleLine(text)) {
			return other, nil
		}
	}
	return name, nil
}

func titleLine(text []byte) []byte {
	line, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return bytes.TrimSpace(line)
}

// workBegan finds the first commit of the run's work that a committed plan can have governed. Until then a plan is a
// draft, and its critics are there to change it.
func workBegan(c *change.Change, files project.Files, run claims.Run, planned int) int {
	isWork := map[string]bool{}
	for _, file := range files {
		if file.Class == policy.Source || file.Class == policy.Test {
			isWork[file.Path], isWork[file.OldPath] = true, true
		}
	}
	for _, task := range run.Plan.Tasks {
		for _, file := range task.Files {
			if file.Action != claims.Read && file.Path != run.Plan.Path {
				isWork[file.Path] = true
			}
		}
	}
	start := indexOf(c, run.Follows) + 1
	began := len(c.Commits)
	for i := start; i < len(c.Commits); i++ {
		if !slices.ContainsFunc(c.Commits[i].Paths, func(file string) bool { return isWork[file] }) {
			continue
		}
		if i >= planned {
			return i
		}
		began = planned // The work may all have been committed before its plan.
	}
	return began
}
