package verify

import (
	"cmp"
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
	formats "github.com/proofmark/proofmark/verify/internal/format/all"
	"github.com/proofmark/proofmark/verify/internal/format/glmhammer"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/pack"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// ErrNotPacked marks an error of Pack that is no failure of Proofmark's: the text says what to put right.
var ErrNotPacked = pack.ErrRefused

// Packed is what Pack did.
type Packed struct {
	// Folder is the pack's path from the top of the repository.
	Folder string
	// Changed is false if the folder already held this pack.
	Changed bool
	// Uncommitted are the files that the pack is bound to as the work tree has them.
	Uncommitted []string
	// Withheld counts the source files whose uncommitted content the pack leaves out.
	Withheld int
}

// packing is one call of Pack. Its change ends in the work tree.
type packing struct {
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

// Pack copies the work tree's current run to a folder of its own, bound to what is committed, staged or
// planned. An empty dir is the current repository, and an empty base its default branch.
func Pack(ctx context.Context, dir, base string) (Packed, error) {
	repo, err := change.Open(ctx, cmp.Or(dir, "."))
	if err != nil {
		return Packed{}, err
	}
	defer repo.Close()
	var p packing
	if p.work, err = change.OpenWorkTree(ctx, cmp.Or(dir, ".")); err != nil {
		return Packed{}, err
	}
	if info, err := os.Lstat(filepath.Join(p.work.Top, glmhammer.LiveFolder)); err != nil || !info.IsDir() {
		return Packed{}, fmt.Errorf("%w: there is no folder %s/; run the harness in this checkout first", ErrNotPacked, glmhammer.LiveFolder)
	}
	unlock, err := pack.Lock(ctx, repo.GitDir())
	if err != nil {
		return Packed{}, err
	}
	defer unlock()
	if base == "" {
		if base, err = repo.DefaultBranch(ctx); err != nil {
			return Packed{}, err
		}
	}
	tip, err := repo.Resolve(ctx, base)
	if err != nil {
		return Packed{}, err
	}
	clearLeftovers(ctx)
	discard, err := p.look(ctx, repo, tip, change.Staging{All: true, Forced: glmhammer.LiveFolder})
	defer discard()
	if err != nil {
		return Packed{}, err
	}
	rest, err := p.withhold(ctx)
	if err != nil {
		return Packed{}, err
	}
	if len(p.withheld) > 0 {
		discard, err := p.look(ctx, repo, tip, change.Staging{Paths: rest, Forced: glmhammer.LiveFolder})
		defer discard()
		if err != nil {
			return Packed{}, err
		}
	}
	return p.write(ctx, repo.GitDir())
}

// look reads the change from a snapshot of the work tree. discard removes the snapshot, and is there after an error too.
func (p *packing) look(ctx context.Context, repo *change.Repo, base *change.Tree, take change.Staging) (discard func(), err error) {
	temp, remove, err := tempdir.Empty()
	if err != nil {
		return func() {}, err
	}
	snapshot, head, err := p.work.Snapshot(ctx, repo, temp, take)
	if err != nil {
		return func() { _ = remove() }, err
	}
	discard = func() {
		_ = snapshot.Close()
		_ = remove()
	}
	if p.change, err = snapshot.Change(ctx, change.Range{Base: base.Commit, Head: head}); err != nil {
		return discard, err
	}
	return discard, p.read(ctx)
}

func (p *packing) read(ctx context.Context) (err error) {
	if p.uncommitted, p.untracked, err = p.work.Uncommitted(ctx); err != nil {
		return err
	}
	if p.local, err = p.readLocal(ctx); err != nil {
		return err
	}
	if p.current, err = glmhammer.Current(p.change, p.local); err != nil {
		return err
	}
	run := p.current.Run
	if run.Plan.Path == "" && len(run.Unreadable) == 0 {
		return fmt.Errorf("%w: the state in %s/ names no plan, and the change adds none; finish a run first", ErrNotPacked, glmhammer.LiveFolder)
	}
	if p.facts.Policy, err = loadPolicy(p.change.Base, Options{}); err != nil {
		return err
	}
	found, err := formats.Read(p.change, p.facts.Policy)
	if err != nil {
		return err
	}
	p.plans = []claims.Plan{run.Plan}
	for _, other := range found.Runs {
		if other.Binding != nil {
			p.plans = append(p.plans, other.Plan)
		}
	}
	isEvidence := func(file string) bool {
		return found.IsEvidence(file) || strings.HasPrefix(file, glmhammer.LiveFolder+"/")
	}
	if p.facts.Files, err = project.Classify(p.change, p.facts.Policy, isEvidence); err != nil {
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
	if local.Packs, err = pack.FindAll(append(trees, p.change.Base)); err != nil {
		return local, err
	}
	local.Modified = p.work.Modified
	local.Authored, err = p.work.Authored(ctx, p.change.MergeBase.Commit)
	return local, err
}

func (p *packing) write(ctx context.Context, gitDir string) (packed Packed, err error) {
	packed.Folder = pack.Folder(p.current.Run.Plan.Path)
	record := pack.Withheld{}
	binding, sameReviews := p.earlierBinding()
	if sameReviews {
		record = pack.ReadWithheld(gitDir, packed.Folder)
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
	packed.Changed, err = pack.Write(p.work.Top, pack.New(p.current.Run, *binding, p.current.Files), p.current.Files)
	return packed, err
}

// earlierBinding is that of the newest pack with a final review of this run. A review is bound once, and for good.
func (p *packing) earlierBinding() (*claims.Binding, bool) {
	reviews := p.reviews()
	for _, stored := range p.local.Packs {
		for name, source := range p.current.Sources {
			if slices.Contains(reviews, source) && stored.Manifest.Files[name] == pack.Digest(p.current.Files[name]) {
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
