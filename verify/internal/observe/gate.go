package observe

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// FirstGates lists the policy and workflow that a change adds to a base on which Proofmark is not yet set up. No agent
// can have been told to bring evidence for those, and there is no gate that they could loosen.
func FirstGates(c *change.Change) ([]string, error) {
	var added []string
	for _, file := range c.Files {
		if file.Status != change.Added {
			continue
		}
		if gate, err := isGate(c.Head, file.Path); err != nil {
			return nil, err
		} else if gate {
			added = append(added, file.Path)
		}
	}
	// A policy alone may be meant for a gate that is set up elsewhere, as by an organisation's required workflow.
	if len(added) < 2 {
		return nil, nil
	}
	if policies, err := policy.Find(c.Base); len(policies) > 0 || err != nil {
		return nil, err
	}
	existing, err := c.Base.List(".github")
	for _, entry := range existing {
		if gate, err := isGate(c.Base, entry.Path); gate || err != nil {
			return nil, err
		}
	}
	return added, err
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
