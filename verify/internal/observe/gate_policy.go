package observe

import (
	"context"
	"errors"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// PolicyEdit is what a change does to the policy. It is zero for a change that leaves the policy alone.
type PolicyEdit struct {
	Edited bool
	// Alone says that the change touches nothing else.
	Alone bool
	// Behind says that the base has edited the policy too, since the change began.
	Behind bool
	// Broken is the fault that the policy would have after the merge, if any.
	Broken *policy.BrokenError
}

// ReadPolicyEdit reads the policy that a change would leave behind, only to see whether it can be read. queued is the
// revision that a merge queue made of the change, or empty.
func ReadPolicyEdit(ctx context.Context, c *change.Change, queued string, ruleIDs []string) (PolicyEdit, error) {
	before, beforeErr := policy.Find(c.MergeBase)
	head, headErr := policy.Find(c.Head)
	if err := errors.Join(beforeErr, headErr); err != nil || slices.EqualFunc(before, head, samePolicy) {
		return PolicyEdit{}, err
	}
	base, err := policy.Find(c.Base)
	if err != nil {
		return PolicyEdit{}, err
	}
	edit := PolicyEdit{
		Edited: true,
		Alone:  !slices.ContainsFunc(c.Files, isBesidePolicy),
		Behind: !slices.EqualFunc(before, base, samePolicy),
	}
	after := mergedPolicies(before, base, head)
	if queued != "" {
		tree, err := c.Repo.Resolve(ctx, queued)
		if err != nil {
			return edit, err
		}
		if after, err = policy.Find(tree); err != nil {
			return edit, err
		}
	}
	if _, err = policy.Read(after, ruleIDs); errors.As(err, &edit.Broken) {
		err = nil
	}
	return edit, err
}

func samePolicy(a, b policy.File) bool { return a.Entry == b.Entry }

func isBesidePolicy(file change.File) bool {
	return !policy.IsPath(file.Path) || file.OldPath != "" && !policy.IsPath(file.OldPath)
}

// mergedPolicies merges whole files: the head's where the change touched one, and otherwise the base's.
func mergedPolicies(before, base, head []policy.File) []policy.File {
	at := func(files []policy.File, path string) change.Entry {
		for _, file := range files {
			if file.Path == path {
				return file.Entry
			}
		}
		return change.Entry{}
	}
	touched := func(file policy.File) bool { return at(before, file.Path) != at(head, file.Path) }
	// Git carries an edit over to the name that the base has given the file meanwhile.
	if len(before) == 1 && len(base) == 1 && len(head) == 1 && before[0].Path == head[0].Path {
		return head
	}
	merged := slices.DeleteFunc(slices.Clone(base), touched)
	for _, file := range head {
		if touched(file) {
			merged = append(merged, file)
		}
	}
	return merged
}
