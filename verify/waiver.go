package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/policy"
)

// mostRefusals keeps strangers' reviews from filling the report.
const mostRefusals = 10

// applyWaivers waives the rules that block so far. It asks for reviews only when one does, and only once. The findings
// keep their level until the conclusion, so that what a waived block refutes stays refuted.
func (v *verification) applyWaivers(ctx context.Context) {
	if v.options.Pull == nil || !v.blocked() {
		return
	}
	if v.offered == nil {
		v.offered, v.waived = map[string]Waiver{}, map[string]Waiver{}
		if err := v.readWaivers(ctx); err != nil {
			v.notice("a waiver may have been missed, so run the job again if there is one: %v", err)
		}
	}
	for _, rule := range v.blockingRules() {
		if waiver, ok := v.offered[rule]; ok {
			v.waived[rule] = waiver
		}
	}
}

// blockingRules are those with a block that is not waived.
func (v *verification) blockingRules() (ids []string) {
	for _, f := range v.findings {
		if _, waived := v.waived[f.Rule]; f.Level == policy.Block && !waived && !slices.Contains(ids, f.Rule) {
			ids = append(ids, f.Rule)
		}
	}
	return ids
}

// readWaivers fills in what is offered, where a rule's latest waiver wins, and says why any other does not count.
func (v *verification) readWaivers(ctx context.Context) error {
	reviews, err := v.options.Pull.Reviews(ctx)
	if err != nil {
		return err
	}
	var refusals []string
	for _, review := range reviews {
		if !mentionsCommand.MatchString(review.Body) {
			continue
		}
		reasons, reviewErr := v.takeReview(ctx, review)
		if reviewErr != nil {
			err = reviewErr
		}
		for _, reason := range reasons {
			refusals = append(refusals, fmt.Sprintf("a waiver by %s does not count: %s", review.By, reason))
		}
	}
	refusals = slices.Compact(refusals)
	v.result.Notices = append(v.result.Notices, refusals[max(0, len(refusals)-mostRefusals):]...)
	return err
}

// takeReview offers the review's waivers, and returns the reasons for which all or part of it does not count.
func (v *verification) takeReview(ctx context.Context, review Review) (reasons []string, err error) {
	if reason := v.objectionTo(review); reason != "" {
		return []string{reason}, nil
	}
	if writes, err := v.options.Pull.CanWrite(ctx, review.By); err != nil {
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
				v.offered[rule] = Waiver{By: review.By, Reason: command.reason}
			}
		}
	}
	return reasons, nil
}

// objectionTo is empty for a review that counts if its writer has write access.
func (v *verification) objectionTo(review Review) string {
	switch who := v.facts.Policy.Waiver; {
	case who == policy.NobodyWaives:
		return "the policy says `waiver: none`"
	case review.Dismissed:
		return "the review was dismissed"
	case review.Pending:
		return "the review has not been submitted"
	case review.Bot:
		return "only a person can waive, not a bot"
	case strings.EqualFold(review.By, v.options.Pull.Author) && who != policy.AuthorWaives:
		return "they are the pull request's author, and the policy does not say `waiver: author`"
	case review.Commit != v.result.Head:
		return fmt.Sprintf("the review is of commit %.7s and the head is %.7s; each push needs a new one", review.Commit, v.result.Head)
	}
	return ""
}

// howToWaive is empty where nothing blocks, or no review could help.
func (v *verification) howToWaive() string {
	if v.options.Pull == nil || v.facts.Policy.Waiver == policy.NobodyWaives || !v.blocked() {
		return ""
	}
	who := "a person with write access, other than the author,"
	if v.facts.Policy.Waiver == policy.AuthorWaives {
		who = "a person with write access, who may be the author,"
	}
	return fmt.Sprintf("%s submits a review of commit %.7s (under Files changed; a plain comment does not count) with the line "+
		"`/proofmark waive %s %s`, then re-runs this job from the Checks tab. The waiver ends with the next push.",
		who, v.result.Head, strings.Join(v.blockingRules(), " "), reasonPlaceholder)
}
