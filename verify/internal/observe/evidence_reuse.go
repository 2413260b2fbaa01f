package observe

import (
	"path"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/receipt"
)

// EarlierReceipt is where a receipt's text already stood before its run.
type EarlierReceipt struct {
	Path string
	// OnBase is false for an earlier run of the same pull request.
	OnBase bool
}

func findReused(c *change.Change, run claims.Run) (map[string]EarlierReceipt, error) {
	trees, err := treesBefore(c, run)
	if err != nil {
		return nil, err
	}
	bySubstance := map[string][]string{}
	extensions := map[string]bool{}
	for _, r := range run.Receipts {
		if substance := r.Substance(); substance != "" {
			bySubstance[substance] = append(bySubstance[substance], r.Path)
			extensions[path.Ext(r.Path)] = true
		}
	}
	reused := map[string]EarlierReceipt{}
	read := map[change.Entry]bool{}
	for _, tree := range trees {
		entries, err := listFolders(tree, run.Folders)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if read[entry] || !extensions[path.Ext(entry.Path)] {
				continue
			}
			read[entry] = true
			data, err := readIfFile(tree, entry.Path)
			if err != nil {
				return nil, err
			}
			for _, same := range bySubstance[substanceOf(data)] {
				if _, known := reused[same]; !known || same == entry.Path {
					reused[same] = EarlierReceipt{entry.Path, tree.Commit != run.Follows}
				}
			}
		}
	}
	return reused, nil
}

func substanceOf(data []byte) string {
	body, _ := receipt.Parse(data) // What cannot be parsed has no header to leave out.
	return claims.Receipt{Text: markdown.Text(data), Body: body}.Substance()
}

// treesBefore are the trees whose receipts cannot be this run's.
func treesBefore(c *change.Change, run claims.Run) ([]*change.Tree, error) {
	trees := []*change.Tree{c.MergeBase}
	// A base that has gained the plan has this very run, as when a pull request below this one was squashed into it.
	plan, err := c.Base.Entry(run.Plan.Path)
	if plan.Kind == change.Absent {
		trees = append(trees, c.Base)
	}
	if i := slices.IndexFunc(c.Commits, func(commit change.Commit) bool { return commit.ID == run.Follows }); i >= 0 {
		trees = append(trees, c.Commits[i].Tree)
	}
	return trees, err
}

func listFolders(tree *change.Tree, folders []string) ([]change.Entry, error) {
	var all []change.Entry
	for _, folder := range folders {
		entries, err := tree.List(folder)
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}
