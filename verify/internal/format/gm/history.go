package gm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/observe/cited"
)

// version is one content of a ledger.
type version struct {
	rows []row
	// byID has the last row of each id, since gm appends to amend a mutable.
	byID    map[string]row
	refused *refusal
	// unparsed is the text of a refused file.
	unparsed []byte
}

// holds says that a row is not new against this version. A broken one is taken to hold the open rows that it names.
func (v *version) holds(r row) bool {
	return v.byID[r.id].same(r) || !r.closed && bytes.Contains(v.unparsed, []byte("id: "+r.id))
}

// sighting is the last state of a row that the change worked on.
type sighting struct {
	row
	// commit is the last to show a row that is gone at the head, and otherwise empty.
	commit string
}

// history is one ledger, followed through a change.
type history struct {
	*format.Reading
	ledger
	// run takes what is found, and cited looks up the files that witnesses name.
	run       *claims.Run
	cited     *cited.Files
	base, now *version
	// own are the rows that the change added, edited, or deleted while open, by first appearance.
	own []sighting
	// broken is the first commit whose version cannot be read, if any.
	broken string

	trees  map[string]*change.Tree
	parsed map[change.Entry]*version
	latest *version
}

func follow(reading *format.Reading, l ledger, run *claims.Run, files *cited.Files) *history {
	h := &history{
		Reading: reading, ledger: l, run: run, cited: files,
		trees: map[string]*change.Tree{reading.MergeBase.Commit: reading.MergeBase}, parsed: map[change.Entry]*version{},
	}
	h.base, h.now = h.at(h.MergeBase), h.at(h.Head)
	var order []string
	last := map[string]sighting{}
	see := func(r row, commit string) {
		if _, seen := last[r.id]; !seen {
			order = append(order, r.id)
		}
		last[r.id] = sighting{r, commit}
	}
	for _, r := range h.base.rows {
		see(r, h.MergeBase.Commit)
	}
	inherited := len(order)
	for _, commit := range h.Commits {
		h.trees[commit.ID] = commit.Tree
		for _, r := range h.written(commit) {
			see(r, commit.ID)
		}
		if len(order)-inherited > maxRows {
			h.Fail(tooManyRows(l))
			return h
		}
	}
	for _, id := range order {
		if s, own := h.settle(last[id]); own {
			h.own = append(h.own, s)
		}
	}
	return h
}

func tooManyRows(l ledger) error {
	return &format.Excess{Statement: format.Say(claims.Place{Path: l.path}, "the commits have more than the limit of %d rows in all", maxRows)}
}

// settle gives a row its state at the head, and says whether that is the change's doing.
func (h *history) settle(s sighting) (settled sighting, own bool) {
	if r, kept := h.now.byID[s.id]; kept {
		return sighting{row: r}, !h.base.holds(r)
	}
	s.line = 0
	if s.closed {
		return s, !h.base.holds(s.row)
	}
	// A head that cannot be read may well hold the row, closed.
	return s, h.now.refused == nil
}

// written are the rows of a commit that none of its parents had, which leaves out what a merge brought.
func (h *history) written(commit change.Commit) []row {
	if !slices.Contains(commit.Paths, h.path) {
		return nil
	}
	v := h.at(commit.Tree)
	if v.refused != nil {
		h.broken = cmp.Or(h.broken, commit.ID)
	}
	var parents []*version
	for _, id := range commit.Parents {
		parents = append(parents, h.atCommit(id))
	}
	return slices.DeleteFunc(slices.Clone(v.rows), func(r row) bool {
		return v.byID[r.id].line != r.line || slices.ContainsFunc(parents, func(p *version) bool { return p.byID[r.id].same(r) })
	})
}

func (h *history) atCommit(id string) *version {
	if h.trees[id] == nil {
		tree, err := h.Repo.Resolve(context.Background(), id)
		if err != nil {
			h.Fail(err)
			return &version{}
		}
		h.trees[id] = tree
	}
	return h.at(h.trees[id])
}

// keptVersions bounds the memory that a long history takes. A commit needs only its parents' versions.
const keptVersions = 4

// at parses a content again only if others have pushed it out.
func (h *history) at(tree *change.Tree) *version {
	files := h.In(tree)
	entry := files.Entry(h.path)
	if h.parsed[entry] == nil {
		v := &version{byID: map[string]row{}}
		data, _ := files.Bytes(h.path)
		if v.rows, v.refused = h.parse(data); len(files.Unreadable) > 0 {
			v.refused = &refusal{cause: files.Unreadable[0].Text}
		} else if v.refused != nil && len(data) <= maxBytes {
			v.unparsed = data
		}
		for _, r := range v.rows {
			v.byID[r.id] = r
		}
		if len(h.parsed) >= keptVersions {
			maps.DeleteFunc(h.parsed, func(_ change.Entry, old *version) bool { return old != h.base && old != h.now && old != h.latest })
		}
		h.parsed[entry], h.latest = v, v
	}
	return h.parsed[entry]
}

// resolvedIn reads the list of closed rows that gm appends to a commit's message.
func resolvedIn(message string) []row {
	var rows []row
	listing := false
	for line := range strings.Lines(message) {
		item, isItem := strings.CutPrefix(line, "- ")
		switch text := strings.TrimSpace(line); {
		case strings.EqualFold(text, "Resolved PRD rows:"):
			listing = true
		case listing && isItem:
			if id, comment, ok := strings.Cut(strings.TrimSpace(item), ": "); ok {
				rows = append(rows, row{id: id, title: comment})
			}
		case text == "" && len(rows) > 0, text != "" && len(rows) == 0:
			listing = false
		}
	}
	return rows
}

// unwitnessed is one flaw for the rows that only a commit message calls resolved, as all do where git ignores the file.
func (h *history) unwitnessed(ids []string) {
	flaw := h.flaw(0, claims.Absent, "Have git track "+h.path+", and commit each row closed before gm deletes it.",
		"only a commit message says that row %.80q is resolved, so its witness is unchecked", ids[0])
	flaw.Doubtful = true
	if len(ids) > 1 {
		flaw.Text += fmt.Sprintf(" (one of %d)", len(ids))
	}
}
