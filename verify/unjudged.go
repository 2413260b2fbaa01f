package verify

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/change"
	formats "github.com/proofmark/proofmark/verify/internal/format/all"
	languages "github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

const uncommittedWork = "uncommitted work was not judged: "

// unjudged looks for signs that the commits which the defaults chose are not the work that is meant.
func (in input) unjudged() (causes []string, err error) {
	if in.options.Head == "" && !in.options.WorkTree {
		paths, err := in.uncommitted()
		if err != nil {
			return nil, fmt.Errorf("cannot tell whether all work is committed; pass --head HEAD to judge the commit alone: %w", err)
		}
		if len(paths) > 0 {
			return []string{uncommittedWork + words.Quoted(paths, 1) + "; commit it and verify again, or pass --worktree to judge it too, or --head HEAD to judge the commit alone"}, nil
		}
	}
	if in.guessedBase != "" && len(in.change.Files) == 0 {
		causes = append(causes, fmt.Sprintf("nothing was judged: the head changes nothing against %q, which was taken for the base; "+
			"name the branch that the change goes to with --base, or commit the work on a branch of its own", in.guessedBase))
	}
	return causes, nil
}

// workTree is the state of a checkout. It has no top where there is none.
type workTree struct {
	top         string
	uncommitted []string
	untracked   map[string]bool
}

// readWorkTree has git look at every file, which in a large checkout takes as long as the whole static verdict.
func readWorkTree(ctx context.Context, dir string) (state workTree, err error) {
	work, bare := change.OpenWorkTree(ctx, dir)
	if bare != nil {
		return state, ctx.Err()
	}
	checkedOut, err := work.CheckedOut(ctx)
	if state.top = work.Top; checkedOut {
		state.uncommitted, state.untracked, err = work.Uncommitted(ctx)
	}
	return state, err
}

// uncommitted lists the edits to tracked files, and the untracked source and tests.
func (in input) uncommitted() ([]string, error) {
	work, err := in.workTree()
	if err != nil {
		return nil, err
	}
	kinds := trackedKinds{head: in.change.Head, byFolder: map[string]map[string]bool{}}
	var found []string
	for _, file := range work.uncommitted {
		isWork := !formats.Formats.IsState(file)
		if isWork && work.untracked[file] {
			if isWork, err = in.isNewWork(file, kinds); err != nil {
				return nil, err
			}
		}
		if isWork {
			found = append(found, file)
		}
	}
	return found, nil
}

// reportExtensions are those of logs and of saved reports.
var reportExtensions = []string{".json", ".txt", ".log"}

// isNewWork tells source and tests from what tools leave behind. The class alone cannot, since whatever has no other
// is source, so the file must also be a program, or of a kind that its folder holds in the commit.
func (in input) isNewWork(file string, kinds trackedKinds) (bool, error) {
	class := project.Under(languages.Languages, in.facts.Policy, file)
	if class != policy.Source && class != policy.Test || in.isEvidence(file) {
		return false, nil
	}
	if top, _, nested := strings.Cut(file, "/"); nested && strings.HasPrefix(top, ".") {
		// A hidden folder of which nothing is committed is a tool's own, such as a virtual environment.
		if entry, err := in.change.Head.Entry(top); entry.Kind == change.Absent {
			return false, err
		}
	}
	switch ext := strings.ToLower(path.Ext(file)); {
	case languages.Languages.IsCode(file):
		return true, nil
	case ext == "", class == policy.Source && slices.Contains(reportExtensions, ext):
		return false, nil
	default:
		folder, _ := path.Split(file)
		return kinds.has(folder, ext)
	}
}

// trackedKinds knows the extensions of the files in each folder of a commit, and reads a folder once.
type trackedKinds struct {
	head     *change.Tree
	byFolder map[string]map[string]bool
}

func (k trackedKinds) has(folder, ext string) (bool, error) {
	if k.byFolder[folder] == nil {
		entries, err := k.head.Children(folder)
		if err != nil {
			return false, err
		}
		k.byFolder[folder] = map[string]bool{}
		for _, entry := range entries {
			k.byFolder[folder][strings.ToLower(path.Ext(entry.Path))] = true
		}
	}
	return k.byFolder[folder][ext], nil
}

// workTreeNotices tell what the work tree holds beyond the head. There are none if another commit is checked out, or
// if there is no work tree to read.
func (in input) workTreeNotices(ctx context.Context, result Result) []string {
	if in.change == nil || in.isSnapshot {
		return nil
	}
	if checkedOut, err := in.repo.Resolve(ctx, "HEAD"); err != nil || checkedOut.Commit != result.Head {
		return nil
	}
	work, _ := in.workTree()
	if work.top == "" {
		return nil
	}
	var notices []string
	said := slices.ContainsFunc(result.Causes, func(cause string) bool { return strings.HasPrefix(cause, uncommittedWork) })
	if paths := work.uncommitted; len(paths) > 0 && !said {
		notices = append(notices, "uncommitted files were not judged: "+words.Quoted(paths, 1)+"; commit any that belong to the change, and have git ignore local ones such as .env")
	}
	for _, f := range formats.Formats.Packed() {
		if file := f.Packing.Unpacked(os.DirFS(work.top), in.change.Head, in.change.MergeBase); file != "" {
			notices = append(notices, fmt.Sprintf("evidence in the work tree was not judged: no committed pack has %q as it is now; run `proofmark pack` and commit", file))
		}
	}
	return notices
}
