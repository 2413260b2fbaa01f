package observe

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/hookfile"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// OnlyGate lists the files of a change that does nothing but set Proofmark up or adjust it: its policy and workflow, code
// owners and agents' hooks, with any docs. No task plans such a change, and it has nothing to test. It is empty for any other.
func OnlyGate(languages lang.Set, c *change.Change) (files []string, err error) {
	for _, file := range c.Files {
		if project.Path(languages, file.Path) == policy.Docs {
			continue
		}
		gate, err := isGate(c.Head, file.Path)
		isHook := hookfile.Is(file.Path) &&
			slices.ContainsFunc(file.Added, func(line change.Line) bool { return strings.Contains(line.Text, hookfile.Command) })
		if err != nil || !gate && !isHook && path.Base(file.Path) != "CODEOWNERS" || file.Status == change.Renamed && !policy.IsPath(file.OldPath) {
			return nil, err
		}
		files = append(files, file.Path)
	}
	return files, nil
}

// runsProofmark finds the name outside a comment, since a workflow may use the action, its image or the command.
var runsProofmark = regexp.MustCompile(`(?im)^[^#\n]*proofmark`)

func readGates(c *change.Change, files project.Files) ([]project.File, error) {
	var gates []project.File
	for _, file := range files {
		before, beforeErr := isGate(c.MergeBase, file.OldPath)
		after, afterErr := isGate(c.Head, file.Path)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return nil, err
		}
		if before || after {
			gates = append(gates, file)
		}
	}
	return gates, nil
}

func isGate(tree *change.Tree, file string) (bool, error) {
	isYAML := path.Ext(file) == ".yml" || path.Ext(file) == ".yaml"
	if !isYAML || !strings.HasPrefix(file, ".github/workflows/") && !strings.HasPrefix(file, ".github/actions/") {
		return policy.IsPath(file), nil
	}
	text, err := tree.ReadIfFile(file)
	return runsProofmark.Match(text), err
}
