package observe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/receipt"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// EarlierReceipt is where a receipt's text already stood before its run.
type EarlierReceipt struct {
	Path string
	// OnBase is false for an earlier run of the same pull request.
	OnBase bool
}

// earlierReceipts are the texts that a run found in its folders, by their substance.
type earlierReceipts struct {
	anywhere map[string]EarlierReceipt
	atPath   map[[2]string]EarlierReceipt
	// extensions and endings are those of the run's own receipts. A base gains receipts with every merge, and only one
	// that ends like these is worth parsing.
	extensions map[string]bool
	endings    []string
	read       map[change.Entry]bool
}

func findReused(c *change.Change, run claims.Run) (map[string]EarlierReceipt, error) {
	trees, err := treesBefore(c, run)
	if err != nil {
		return nil, err
	}
	earlier := earlierReceipts{
		anywhere: map[string]EarlierReceipt{}, atPath: map[[2]string]EarlierReceipt{},
		extensions: map[string]bool{}, read: map[change.Entry]bool{},
	}
	for _, r := range run.Receipts {
		if ending := endingOf(r); ending != "" {
			earlier.extensions[path.Ext(r.Path)], earlier.endings = true, append(earlier.endings, ending)
		}
	}
	if run.Binding != nil {
		if err := earlier.add(c.Head, run.Binding.Follows, false); err != nil {
			return nil, err
		}
	}
	for _, tree := range trees {
		if err := earlier.add(tree, run.Folders, tree.Commit != run.Follows); err != nil {
			return nil, err
		}
	}
	reused := map[string]EarlierReceipt{}
	for _, r := range run.Receipts {
		substance := r.Substance()
		if same := cmp.Or(earlier.atPath[[2]string{r.Path, substance}], earlier.anywhere[substance]); substance != "" && same.Path != "" {
			reused[r.Path] = same
		}
	}
	return reused, nil
}

// endingOf returns a receipt's wording from its first check on. No header can be in that part, so a copy of the receipt
// must end in the same words.
func endingOf(r claims.Receipt) string {
	if len(r.Body.Checks) == 0 {
		return r.Substance()
	}
	lines := strings.Split(r.Text, "\n")
	first := min(max(r.Body.Checks[0].Line, 1), len(lines))
	return claims.Wording(strings.Join(lines[first-1:], ""))
}

// add keeps the first place in which each text is found.
func (e earlierReceipts) add(tree *change.Tree, folders []string, onBase bool) error {
	var entries []change.Entry
	for _, folder := range folders {
		listed, err := tree.List(folder)
		if err != nil {
			return err
		}
		entries = append(entries, listed...)
	}
	for _, entry := range entries {
		if !e.extensions[path.Ext(entry.Path)] || e.read[entry] {
			continue
		}
		e.read[entry] = true
		data, err := tree.ReadIfFile(entry.Path)
		if err != nil {
			return err
		}
		text := markdown.Text(data)
		wording := claims.Wording(text)
		if !slices.ContainsFunc(e.endings, func(ending string) bool { return strings.HasSuffix(wording, ending) }) {
			continue
		}
		found := EarlierReceipt{entry.Path, onBase}
		// The file may be a judge's, which has a header, or a record, which has none.
		judged, _ := receipt.Parse(data)
		for _, body := range []claims.Body{judged, {}} {
			substance := claims.Receipt{Text: text, Body: body}.Substance()
			here := [2]string{entry.Path, substance}
			e.anywhere[substance], e.atPath[here] = cmp.Or(e.anywhere[substance], found), cmp.Or(e.atPath[here], found)
		}
	}
	return nil
}

// treesBefore returns the trees from before the run. A receipt that one of them has was not written for this run.
func treesBefore(c *change.Change, run claims.Run) ([]*change.Tree, error) {
	trees := []*change.Tree{c.MergeBase}
	// A base that has gained the plan has this very run, as when a pull request below this one was squashed into it.
	plan, err := c.Base.Entry(run.Plan.Path)
	if plan.Kind == change.Absent && c.Base.Commit != c.MergeBase.Commit {
		trees = append(trees, c.Base)
	}
	if i := indexOf(c, run.Follows); i >= 0 {
		trees = append(trees, c.Commits[i].Tree)
	}
	return trees, err
}
