package verify

import (
	"cmp"
	"context"

	"github.com/proofmark/proofmark/verify/internal/change"
	formats "github.com/proofmark/proofmark/verify/internal/format/all"
	languages "github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/pack"
	"github.com/proofmark/proofmark/verify/internal/policy"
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

// Pack copies the work tree's current run to a folder of its own, bound to what is committed, staged or
// planned. An empty dir is the current repository, and an empty base its default branch.
func Pack(ctx context.Context, dir, base string) (Packed, error) {
	clearLeftovers(ctx)
	basePolicy := func(tree *change.Tree) (policy.Policy, error) {
		p, _, err := input{change: &change.Change{Base: tree}}.loadPolicy()
		return p, err
	}
	result, err := pack.Run(ctx, pack.Options{Dir: cmp.Or(dir, "."), Base: base, Formats: formats.Formats, Languages: languages.Languages, Policy: basePolicy})
	return Packed(result), err
}

// PackedFolders are the harnesses' folders that Pack copies from, each with a slash at its end.
func PackedFolders() (folders []string) {
	for _, f := range formats.Formats.Packed() {
		folders = append(folders, f.Packing.Folder+"/")
	}
	return folders
}
