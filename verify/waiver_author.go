package verify

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/policy"
)

// exemptAuthor frees the change from evidence if the policy lists its author, and every commit is surely theirs.
func (v *verification) exemptAuthor() {
	pull := v.options.Pull
	if pull == nil || len(pull.Commits) == 0 || len(v.facts.Files.Of(policy.Docs)) == len(v.facts.Files) {
		return
	}
	isAuthor := func(login string) bool { return strings.EqualFold(strings.TrimPrefix(login, "@"), pull.Author) }
	if !slices.ContainsFunc(v.facts.Policy.ExemptAuthors, isAuthor) {
		return
	}
	for _, commit := range pull.Commits {
		if !isAuthor(commit.SignedAuthor) {
			v.notice("%s is not exempt from evidence here: commit %.7s is not theirs by a verified signature", pull.Author, commit.ID)
			return
		}
	}
	v.facts.Exempt, v.authorExempt = true, true
	v.notice("%s is exempt from evidence, and every commit is theirs", pull.Author)
	if len(v.facts.Runs) == 0 && v.facts.Policy.Depth == "proof" {
		// No work is claimed, so there is none for a control to take back.
		v.facts.Policy.Depth, v.result.Depth = "replay", "replay"
	}
}
