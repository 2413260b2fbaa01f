// Package pack copies a harness's current run to a folder that can be committed, and says when it must not.
package pack

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// Options say what to pack.
type Options struct {
	// Dir is in the work tree, and Base is the revision that the change goes to, or empty for the default branch.
	Dir, Base string
	Formats   format.Set
	Languages lang.Set
	// Policy reads the policy of the base.
	Policy func(base *change.Tree) (policy.Policy, error)
}

// Result is what Run did. Its fields are those of verify.Packed.
type Result struct {
	Folder      string
	Changed     bool
	Uncommitted []string
	Withheld    int
}

// packing is one call of Run. Its change ends in the work tree.
type packing struct {
	Options
	harness     format.Format
	work        change.WorkTree
	change      *change.Change
	local       format.Local
	current     format.Current
	facts       rules.Facts
	evidence    observe.Evidence
	uncommitted []string
	untracked   map[string]bool
	// plans are those of the current run and of the change's other runs.
	plans []claims.Plan
	// workFiles are the changed files as `git add --all` would have them, the withheld ones too. workRepo holds them.
	workRepo            *change.Repo
	workFiles, withheld project.Files
}

// Run packs the work tree's current run, bound to what is committed, staged or planned.
func Run(ctx context.Context, o Options) (Result, error) {
	repo, err := change.Open(ctx, o.Dir)
	if err != nil {
		return Result{}, err
	}
	defer repo.Close()
	p := packing{Options: o, facts: rules.Facts{Languages: o.Languages}}
	if p.work, err = change.OpenWorkTree(ctx, o.Dir); err != nil {
		return Result{}, err
	}
	if p.harness, err = harnessIn(p.work.Top, o.Formats); err != nil {
		return Result{}, err
	}
	unlock, err := Lock(ctx, repo.GitDir())
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	if o.Base == "" {
		if o.Base, err = repo.DefaultBranch(ctx); err != nil {
			return Result{}, err
		}
	}
	tip, err := repo.Resolve(ctx, o.Base)
	if err != nil {
		return Result{}, err
	}
	var result Result
	finish := func() (err error) {
		result, err = p.write(ctx, repo.GitDir())
		return err
	}
	err = p.look(ctx, repo, tip, change.Staging{All: true}, func() error {
		rest, err := p.withhold(ctx)
		if err != nil {
			return err
		}
		if len(p.withheld) > 0 {
			return p.look(ctx, repo, tip, change.Staging{Paths: rest}, finish)
		}
		return finish()
	})
	return result, err
}

// harnessIn is the first format whose folder the work tree has.
func harnessIn(top string, formats format.Set) (format.Format, error) {
	var missing []string
	for _, f := range formats.Packed() {
		if info, err := os.Lstat(filepath.Join(top, f.Packing.Folder)); err == nil && info.IsDir() {
			return f, nil
		}
		missing = append(missing, f.Packing.Folder+"/")
	}
	return format.Format{}, fmt.Errorf("%w: there is no folder %s; run the harness in this checkout first", ErrRefused, strings.Join(missing, " or "))
}

// look reads the change from a snapshot of the work tree, which lasts until use returns.
func (p *packing) look(ctx context.Context, repo *change.Repo, base *change.Tree, take change.Staging, use func() error) error {
	temp, remove, err := tempdir.Empty()
	if err != nil {
		return err
	}
	defer func() { _ = remove() }()
	take.Forced = p.harness.Packing.Folder
	snapshot, head, err := p.work.Snapshot(ctx, repo, temp, take)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	if p.change, err = snapshot.Change(ctx, change.Range{Base: base.Commit, Head: head}); err != nil {
		return err
	}
	if err := p.read(ctx); err != nil {
		return err
	}
	return use()
}

func (p *packing) read(ctx context.Context) (err error) {
	if p.uncommitted, p.untracked, err = p.work.Uncommitted(ctx); err != nil {
		return err
	}
	if p.local, err = p.readLocal(ctx); err != nil {
		return err
	}
	in, live := format.Input{Change: p.change, IsCode: p.Languages.IsCode}, p.harness.Packing.Folder
	if p.current, err = p.harness.Packing.Current(in, p.local); err != nil {
		return err
	}
	p.current.Run.Harness = p.harness.Name
	run := p.current.Run
	if run.Plan.Path == "" && len(run.Unreadable) == 0 {
		return fmt.Errorf("%w: the state in %s/ names no plan, and the change adds none; finish a run first", ErrRefused, live)
	}
	if p.facts.Policy, err = p.Policy(p.change.Base); err != nil {
		return err
	}
	in.Plans = p.facts.Policy.Plans
	found, err := p.Formats.Read(in)
	if err != nil {
		return err
	}
	p.plans = []claims.Plan{run.Plan}
	for _, other := range found.Runs {
		if other.Binding != nil {
			p.plans = append(p.plans, other.Plan)
		}
	}
	isEvidence := func(file string) bool { return found.IsEvidence(file) || strings.HasPrefix(file, live+"/") }
	if p.facts.Files, err = project.Classify(p.Languages, p.change, p.facts.Policy, isEvidence); err != nil {
		return err
	}
	p.facts.Runs, p.facts.Exempt = []claims.Run{run}, !p.facts.Files.NeedEvidence()
	p.evidence, err = observe.ReadEvidence(ctx, p.change, p.facts.Files, p.facts.Runs)
	return err
}

func (p *packing) readLocal(ctx context.Context) (local format.Local, err error) {
	var trees []*change.Tree
	for _, commit := range slices.Backward(p.change.Commits) {
		trees = append(trees, commit.Tree)
	}
	tips, err := p.work.Branches(ctx)
	if err != nil {
		return local, err
	}
	for _, tip := range tips {
		tree, err := p.change.Repo.Resolve(ctx, tip)
		if err != nil {
			return local, err
		}
		trees = append(trees, tree)
	}
	if local.Packs, err = packform.FindAll(append(trees, p.change.Base)); err != nil {
		return local, err
	}
	local.Modified = p.work.Modified
	local.Authored, err = p.work.Authored(ctx, p.change.MergeBase.Commit)
	return local, err
}

func (p *packing) write(ctx context.Context, gitDir string) (packed Result, err error) {
	packed.Folder = packform.Folder(p.current.Run.Plan.Path)
	record := Withheld{}
	binding, sameReviews := p.earlierBinding()
	if sameReviews {
		record = ReadWithheld(gitDir, packed.Folder)
		if err := p.rebind(binding, record); err != nil {
			return packed, err
		}
	}
	if err := p.refuse(ctx, binding); err != nil {
		return packed, err
	}
	if !sameReviews {
		binding = &claims.Binding{Follows: p.current.Follows}
		if binding.Edits, err = observe.Bind(p.change.Repo, p.facts.Files); err != nil {
			return packed, err
		}
	}
	withheld := map[string]bool{}
	for _, file := range p.withheld {
		withheld[file.Path] = true
		if !sameReviews {
			record[file.Path] = file.New.ID
		}
		if file.Class == policy.Source && !file.Exempt {
			packed.Withheld++
		}
	}
	for _, file := range p.uncommitted {
		if _, bound := binding.Edits[file]; bound && !withheld[file] {
			packed.Uncommitted = append(packed.Uncommitted, file)
		}
	}
	if err := record.Save(gitDir, packed.Folder); err != nil {
		return packed, err
	}
	packed.Changed, err = write(p.work.Top, packform.New(p.current.Run, *binding, p.current.Files), p.current.Files)
	return packed, err
}

// earlierBinding is that of the newest pack with a final review of this run. A review is bound once, and for good.
func (p *packing) earlierBinding() (*claims.Binding, bool) {
	reviews := p.reviews()
	for _, stored := range p.local.Packs {
		for name, source := range p.current.Sources {
			if slices.Contains(reviews, source) && stored.Manifest.Files[name] == packform.Digest(p.current.Files[name]) {
				return stored.Manifest.Binding(stored.Folder), true
			}
		}
	}
	return nil, false
}

// reviews are the paths of the final reviews.
func (p *packing) reviews() []string {
	var paths []string
	for _, r := range p.current.Run.Receipts {
		if r.Duty == claims.JudgesRun && r.Present() {
			paths = append(paths, r.Path)
		}
	}
	return paths
}
