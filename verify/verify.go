// Package verify holds a pull request's evidence against its diff and runs its work again.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	formats "github.com/proofmark/proofmark/verify/internal/format/all"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// Verify judges one pull request. It has no error: whatever keeps it from judging is a cause of an Unverified result.
func Verify(ctx context.Context, options Options) Result {
	v := &verification{options: options, result: Result{Schema: Schema}}
	redacted := v.redactOutput()
	err := v.guarded(ctx)
	v.applyWaivers(ctx)
	v.result.Causes = slices.Concat(v.unjudged, v.result.Causes)
	if ctx.Err() != nil {
		v.result.Causes = []string{"the verification was interrupted"}
	} else if err != nil {
		v.result.Causes = append(v.result.Causes, err.Error())
	}
	return redacted(v.conclude())
}

// verification is one call of Verify, as far as it has come.
type verification struct {
	options Options
	change  *change.Change
	// guessedBase is the default branch, where the options name no base.
	guessedBase string
	// unjudged are the causes for which a pass would not be about the work that is meant.
	unjudged []string
	// replayed is what the replay executes: the change itself, or what Options.Replay names.
	replayed   *change.Change
	checkouts  *change.Checkouts
	isEvidence func(path string) bool
	facts      rules.Facts
	findings   []rules.Finding
	result     Result

	// offered holds the waivers that count, by rule, and waived those of them that met a block.
	offered, waived map[string]Waiver
	authorExempt    bool
}

// guarded keeps a fault of Proofmark's own from looking like anything but that.
func (v *verification) guarded(ctx context.Context) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error in Proofmark: %v", fault)
		}
	}()
	clearLeftovers(ctx)
	repo, err := change.Open(ctx, cmp.Or(v.options.Repo, "."))
	if err != nil {
		return err
	}
	defer repo.Close()
	if err := v.read(ctx, repo); err != nil {
		return err
	}
	if err := v.noteUnjudged(ctx); err != nil {
		return err
	}
	if err := v.judgeStatic(ctx); err != nil {
		return err
	}
	v.applyWaivers(ctx)
	if v.result.NotExecuted = v.reasonNotToExecute(); v.result.NotExecuted != "" {
		return nil
	}
	if may := v.options.MayExecute; may != nil {
		if err := may(v.facts.Policy.Sandbox); err != nil {
			v.result.NotExecuted = "its code may not run here"
			return err
		}
	}
	if err := v.chooseReplayed(ctx); err != nil {
		return err
	}
	return v.executeInCheckouts(ctx)
}

func (v *verification) chooseReplayed(ctx context.Context) (err error) {
	o := v.options
	if o.Replay == "" {
		v.replayed = v.change
		return nil
	}
	span := change.Range{Base: cmp.Or(o.ReplayBase, v.change.Base.Commit), Head: o.Replay, BaseName: v.change.BaseName, MergeBase: o.ReplayBase}
	if v.replayed, err = v.change.Repo.Change(ctx, span); err != nil {
		return err
	}
	v.notice("the replay is of %.12s in place of the head, and its failures are compared with %.12s", v.replayed.Head.Commit, v.replayed.MergeBase.Commit)
	return nil
}

// read goes from git objects to claims.
func (v *verification) read(ctx context.Context, repo *change.Repo) (err error) {
	o := v.options
	span := change.Range{Base: o.Base, Head: cmp.Or(o.Head, "HEAD"), BaseName: o.BaseName, MergeBase: o.MergeBase}
	if span.Base == "" {
		if span.Base, err = repo.DefaultBranch(ctx); err != nil {
			return err
		}
		v.guessedBase = span.Base
	}
	if v.change, err = repo.Change(ctx, span); err != nil {
		return err
	}
	v.result.Base, v.result.MergeBase, v.result.Head = v.change.Base.Commit, v.change.MergeBase.Commit, v.change.Head.Commit

	if v.facts.PolicyEdit, err = observe.ReadPolicyEdit(ctx, v.change, o.Replay, rules.IDs()); err != nil {
		return fmt.Errorf("cannot read the policy: %w", err)
	}
	if v.facts.Policy, err = loadPolicy(v.change.Base, o); errors.As(err, new(*policy.BrokenError)) {
		return v.admitRepair(err)
	} else if err != nil {
		return err
	}
	v.result.Depth = v.facts.Policy.Depth

	firstGates, err := observe.FirstGates(v.change)
	if err != nil {
		return err
	}
	v.facts.Policy.ExemptPaths = append(v.facts.Policy.ExemptPaths, firstGates...)

	found, err := formats.Read(v.change, v.facts.Policy)
	if err != nil {
		return err
	}
	v.facts.Runs, v.isEvidence = found.Runs, found.IsEvidence
	v.facts.Files, err = project.Classify(v.change, v.facts.Policy, found.IsEvidence)
	v.facts.Exempt = !v.facts.Files.NeedEvidence()
	v.exemptAuthor()
	return err
}

func (v *verification) judgeStatic(ctx context.Context) error {
	var evidenceErr, diffErr error
	if v.facts.Evidence, evidenceErr = observe.ReadEvidence(ctx, v.change, v.facts.Files, v.facts.Runs); evidenceErr == nil {
		v.judge(rules.Evidence)
		evidenceErr = v.excusePointers()
	}
	if v.facts.Diff, diffErr = observe.ReadDiff(ctx, v.change, v.facts.Files, v.facts.Runs); diffErr == nil {
		v.judge(rules.Diff)
	}
	return errors.Join(evidenceErr, diffErr)
}

func (v *verification) judge(table rules.Table) {
	v.findings = append(v.findings, table.Judge(&v.facts)...)
}

func (v *verification) blocked() bool {
	return len(v.blockingRules()) > 0
}

func (v *verification) reasonNotToExecute() string {
	switch {
	case v.blocked():
		return "the evidence or the diff already blocks"
	case v.facts.Policy.Depth == "static":
		return "the depth is static"
	case v.facts.Exempt && !v.authorExempt && len(v.facts.Runs) == 0 && len(v.facts.Files.Of(policy.Source))+len(v.facts.Files.Of(policy.Test)) == 0:
		return "neither source nor tests changed"
	}
	return ""
}

func (v *verification) notice(format string, args ...any) {
	v.result.Notices = append(v.result.Notices, fmt.Sprintf(format, args...))
}
