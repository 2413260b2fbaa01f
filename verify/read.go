package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	formats "github.com/proofmark/proofmark/verify/internal/format/all"
	languages "github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/rules"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/docker"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
	"github.com/proofmark/proofmark/verify/internal/waiver"
)

// input is the pull request as it was read. No later stage changes it.
type input struct {
	options Options
	repo    *change.Repo
	change  *change.Change
	// guessedBase is the default branch, where the options name no base.
	guessedBase  string
	facts        rules.Facts
	isEvidence   func(path string) bool
	authorExempt bool
	notices      []string
	// workTree is read once, when it is first asked for.
	workTree func() (workTree, error)
	// isSnapshot says that the head is a private commit of the work tree.
	isSnapshot bool
	// onlyGate says that the change does nothing but set Proofmark up or adjust it.
	onlyGate bool
	diff     []FileDiff
	// cleanups are run last first.
	cleanups []func() error
}

// locate finds the commits to judge.
func locate(ctx context.Context, o Options) (in input, span change.Range, err error) {
	defer catchPanic(&err)
	dir := cmp.Or(o.Repo, ".")
	in.options, in.facts.Languages = o, languages.Languages
	look := sync.OnceValues(func() (workTree, error) { return readWorkTree(ctx, dir) })
	if in.workTree = look; o.Head == "" {
		// git looks through the checkout while the commits are read.
		go func() { _, _ = look() }()
	}
	if in.repo, err = change.Open(ctx, dir); err != nil {
		return in, span, err
	}
	in.cleanups = []func() error{in.repo.Close}
	if o.Base == "" {
		if in.guessedBase, err = in.repo.DefaultBranch(ctx); err != nil {
			return in, span, err
		}
	}
	span = change.Range{Base: cmp.Or(o.Base, in.guessedBase), Head: cmp.Or(o.Head, "HEAD"), BaseName: o.BaseName, MergeBase: o.MergeBase}
	if o.WorkTree {
		in, span.Head, err = in.withSnapshot(ctx, dir)
	}
	return in, span, err
}

// read goes from git objects to the policy, the claims and the files' classes.
func read(ctx context.Context, o Options) (in input, err error) {
	defer catchPanic(&err)
	clearLeftovers(ctx)
	in, span, err := locate(ctx, o)
	if err != nil {
		return in, err
	}
	if o.Shard != (Shard{}) && !isShard(o.Shard) {
		return in, fmt.Errorf("there is no shard %d of %d", o.Shard.Index, o.Shard.Count)
	}
	if in.change, err = in.repo.Change(ctx, span); err != nil {
		return in, err
	}
	if in.facts.PolicyEdit, err = observe.ReadPolicyEdit(ctx, in.change, o.Replay, rules.IDs()); err != nil {
		return in, fmt.Errorf("cannot read the policy: %w", err)
	}
	p, notices, err := in.loadPolicy()
	if errors.As(err, new(*policy.BrokenError)) {
		return in.asRepair(err)
	} else if err != nil {
		return in, err
	}
	in.facts.Policy = p
	gateFiles, err := observe.OnlyGate(in.facts.Languages, in.change)
	if err != nil {
		return in, err
	}
	in.facts.Policy.ExemptPaths, in.onlyGate = slices.Concat(p.ExemptPaths, gateFiles), len(gateFiles) > 0
	found, err := formats.Formats.Read(format.Input{
		Change: in.change, Plans: in.facts.Policy.Plans, IsCode: languages.Languages.IsCode, Description: o.Description,
	})
	if err != nil {
		return in, err
	}
	in.facts.Runs, in.isEvidence, in.notices = found.Runs, found.IsEvidence, slices.Concat(notices, found.Notices)
	if in.facts.Files, err = project.Classify(languages.Languages, in.change, in.facts.Policy, in.isEvidence); err != nil {
		return in, err
	}
	in.facts.Exempt = !in.facts.Files.NeedEvidence()
	in.facts.CanPack = in.canPack()
	if o.WithDiff {
		in.diff, err = readDiff(in)
	}
	return in.withExemptAuthor(), err
}

func (in input) close() {
	if in.options.Head == "" && in.workTree != nil {
		_, _ = in.workTree() // No process outlives the verification.
	}
	for _, cleanup := range slices.Backward(in.cleanups) {
		_ = cleanup() // The next run clears what is left.
	}
}

// canPack says that the repository shows signs of a harness whose runs are packed.
func (in input) canPack() bool {
	has := func(name string) bool {
		entry, _ := in.change.Head.Entry(name) // What cannot be read is no sign.
		return entry.Kind != change.Absent
	}
	return has(packform.Root) || slices.ContainsFunc(formats.Formats.Packed(), func(f format.Format) bool {
		ignoredBy, _ := in.change.Head.Ignores().Source(f.Packing.Folder + "/")
		_, absent := os.Stat(filepath.Join(in.options.Repo, f.Packing.Folder))
		return ignoredBy != "" || absent == nil || slices.ContainsFunc(f.Signs, has)
	})
}

// asRepair readies a change to be judged although the base's policy is broken, if it touches only the policy.
// Anything else would be judged by rules that no maintainer chose, so it gets the fault, with the way out.
func (in input) asRepair(fault error) (_ input, err error) {
	switch edit := in.facts.PolicyEdit; {
	case !edit.Edited:
		return in, fmt.Errorf("%w. Repair it in a pull request that changes only the policy, merge that, and verify this one again", fault)
	case !edit.Alone:
		return in, fmt.Errorf("%w. This change edits the policy and more. Split the repair off into a pull request that changes only the policy, and merge that first", fault)
	case edit.Behind:
		return in, fmt.Errorf("%w. The base's policy has changed since this branch began. Merge the base into it, and repair the policy as it is there", fault)
	}
	// The broken file may forbid waivers or ask for a sandbox, so nothing is waived and nothing runs.
	p := policy.Default()
	p.Depth, p.Waiver, p.ExemptPaths = "static", policy.NobodyWaives, []string{"**"}
	in.facts.Policy, in.facts.Exempt, in.facts.Repair = p, true, true
	in.isEvidence = func(string) bool { return false }
	in.notices = []string{fmt.Sprintf("only the repair is judged, since %v", fault)}
	in.facts.Files, err = project.Classify(languages.Languages, in.change, p, in.isEvidence)
	return in, err
}

// withExemptAuthor frees the change from evidence if the policy lists its author.
func (in input) withExemptAuthor() input {
	if in.options.Pull == nil || len(in.facts.Files.Of(policy.Docs)) == len(in.facts.Files) {
		return in
	}
	exempt, notice := waiver.ExemptsAuthor(*in.options.Pull, in.facts.Policy.ExemptAuthors)
	if notice != "" {
		in.notices = append(in.notices, notice)
	}
	in.authorExempt, in.facts.Exempt = exempt, exempt || in.facts.Exempt
	if exempt {
		// A bot's description quotes other projects' release notes.
		in.facts.Runs = claims.Planned(in.facts.Runs)
	}
	if exempt && len(in.facts.Runs) == 0 && in.facts.Policy.Depth == "proof" {
		// No work is claimed, so there is none for a control to take back.
		in.facts.Policy.Depth = "replay"
	}
	return in
}

// clearLeftovers removes what runs that were killed have left on this machine.
func clearLeftovers(ctx context.Context) {
	tempdir.Sweep(func(left tempdir.Record) error {
		if left.Engine != "" {
			return docker.Release(ctx, left)
		}
		return host.Release(left)
	})
}
