package observe

import "github.com/proofmark/proofmark/verify/internal/change"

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
	existing, err := c.Base.List(".github")
	for _, entry := range existing {
		if gate, err := isGate(c.Base, entry.Path); gate || err != nil {
			return nil, err
		}
	}
	return added, err
}
