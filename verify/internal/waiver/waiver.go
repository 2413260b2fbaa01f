// Package waiver decides who may overrule a block, and whose changes need no evidence.
package waiver

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// Waiver is a person's decision to let a block pass.
type Waiver struct {
	// By is the reviewer's login.
	By     string `json:"by"`
	Reason string `json:"reason"`
}

// Granted holds the waivers that count, by rule.
type Granted map[string]Waiver

// Blocking lists the rules that have a block and no waiver.
func (g Granted) Blocking(findings []rules.Finding) (ids []string) {
	for _, f := range findings {
		if _, waived := g[f.Rule]; f.Level == policy.Block && !waived && !slices.Contains(ids, f.Rule) {
			ids = append(ids, f.Rule)
		}
	}
	return ids
}

// Terms decide whose review can waive a block.
type Terms struct {
	Pull PullRequest
	Who  policy.Waiver
	// Head is the commit that a review must be of.
	Head string
}

// mostRefusals keeps strangers' reviews from filling the report.
const mostRefusals = 10

// Read finds the waivers in the reviews, where a rule's latest one wins, and says why any other does not count. After
// an error, some may be missing.
func (t Terms) Read(ctx context.Context) (granted Granted, refusals []string, err error) {
	reviews, err := t.Pull.Reviews(ctx)
	if err != nil {
		return nil, nil, err
	}
	granted = Granted{}
	for _, review := range reviews {
		if !mentionsCommand.MatchString(review.Body) {
			continue
		}
		reasons, reviewErr := t.take(ctx, review, granted)
		if reviewErr != nil {
			err = reviewErr
		}
		for _, reason := range reasons {
			refusals = append(refusals, fmt.Sprintf("a waiver by %s does not count: %s", review.By, reason))
		}
	}
	refusals = slices.Compact(refusals)
	return granted, refusals[max(0, len(refusals)-mostRefusals):], err
}

// take adds the review's waivers to granted, and returns the reasons for which all or part of it does not count.
func (t Terms) take(ctx context.Context, review Review, granted Granted) (reasons []string, err error) {
	if reason := t.objectionTo(review); reason != "" {
		return []string{reason}, nil
	}
	if writes, err := t.Pull.CanWrite(ctx, review.By); err != nil {
		return nil, err
	} else if !writes {
		return []string{"they have no write access to the repository"}, nil
	}
	commands := waiveCommands(review.Body)
	if len(commands) == 0 {
		return []string{"the command must begin a line, outside any quotation, list or code block"}, nil
	}
	for _, command := range commands {
		reasons = append(reasons, command.faults()...)
		for _, rule := range command.rules {
			if command.reason != "" {
				granted[rule] = Waiver{By: review.By, Reason: command.reason}
			}
		}
	}
	return reasons, nil
}

// objectionTo is empty for a review that counts if its writer has write access.
func (t Terms) objectionTo(review Review) string {
	switch {
	case t.Who == policy.NobodyWaives:
		return "the policy says `waiver: none`"
	case review.Dismissed:
		return "the review was dismissed"
	case review.Pending:
		return "the review has not been submitted"
	case review.Bot:
		return "only a person can waive, not a bot"
	case strings.EqualFold(review.By, t.Pull.Author) && t.Who != policy.AuthorWaives:
		return "they are the pull request's author, and the policy does not say `waiver: author`"
	case review.Commit != t.Head:
		return fmt.Sprintf("the review is of commit %.7s and the head is %.7s; each push needs a new one", review.Commit, t.Head)
	}
	return ""
}

// HowTo says who can waive the rules' blocks, and how. It is empty where there are none, or no review could help.
func (t Terms) HowTo(blocking []string) string {
	if t.Who == policy.NobodyWaives || len(blocking) == 0 {
		return ""
	}
	who := "a person with write access, other than the author,"
	if t.Who == policy.AuthorWaives {
		who = "a person with write access, who may be the author,"
	}
	return fmt.Sprintf("%s submits a review of commit %.7s (under Files changed; a plain comment does not count) with the line "+
		"`/proofmark waive %s %s`, then re-runs this job from the Checks tab. The waiver ends with the next push.",
		who, t.Head, strings.Join(blocking, " "), reasonPlaceholder)
}
