package gm

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/receipt"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// flaw states a break of the contract at a line of the ledger. The result can be amended until the next call.
func (h *history) flaw(line int, kind claims.FlawKind, remedy, text string, args ...any) *claims.Flaw {
	said := format.Say(claims.Place{Path: h.path, Line: line}, text, args...)
	h.run.Flaws = append(h.run.Flaws, claims.Flaw{Kind: kind, Remedy: remedy, Statement: said})
	return &h.run.Flaws[len(h.run.Flaws)-1]
}

// rowFlaw is a flaw whose text follows a row's name.
func (h *history) rowFlaw(s sighting, kind claims.FlawKind, remedy, text string, args ...any) *claims.Flaw {
	name := fmt.Sprintf("%s %.80q", h.noun, s.id)
	if s.commit != "" {
		name += fmt.Sprintf(" (see commit %.7s)", s.commit)
	}
	flaw := h.flaw(s.line, kind, remedy, "%s %s", name, fmt.Sprintf(text, args...))
	if h.path == prd.path {
		flaw.Task = s.id
	}
	return flaw
}

// check adds what is wrong with a ledger to the run. Listed are the ids that commit messages call resolved.
func (h *history) check(listed map[string]bool) {
	if refused := h.now.refused; refused != nil && h.now != h.base {
		h.run.Unreadable = append(h.run.Unreadable, claims.Statement{Text: refused.cause, Place: claims.Place{Path: h.path, Line: refused.line}})
	} else if h.broken != "" {
		h.flaw(0, claims.Absent, "Check by hand the rows that this commit closed.",
			"%q cannot be read in commit %.7s, so its witnesses there are unchecked", h.path, h.broken).Doubtful = true
	}
	for _, s := range h.own {
		if s.closed {
			h.checkFounded(s)
			h.checkCitations(s)
		} else {
			h.checkOpen(s, listed[s.id])
		}
	}
}

func (h *history) checkOpen(s sighting, listed bool) {
	switch gone := s.commit != ""; {
	case gone && listed: // The run has one flaw for all such rows.
	case gone:
		h.rowFlaw(s, claims.LeftOpen, "Check that the work was done or is not wanted. Commit a row closed before deleting it.",
			"was deleted, and no commit shows it closed").Doubtful = true
	case s.external:
		h.rowFlaw(s, claims.LeftOpen, "Check that the change is whole without it.", "is open, and blocked as %q", "external").Doubtful = true
	default:
		h.rowFlaw(s, claims.LeftOpen, "Finish it, and commit it closed with a witness.", "is still open: its status is %.40q", cmp.Or(s.status, "missing"))
	}
}

// checkFounded finds a closed row that has no witness, or a mutable that rests on an open one.
func (h *history) checkFounded(s sighting) {
	if s.witness == "" {
		h.rowFlaw(s, claims.Absent, witnessRemedy, "is %q with no witness", s.status)
		return
	}
	for _, id := range s.dependsOn {
		if needed, known := h.now.byID[id]; known && !needed.closed && h.path == mutables.path {
			h.rowFlaw(s, claims.LeftOpen, "Witness the mutable that it depends on.", "is %q but depends on %.80q, which is open", s.status, id)
			return
		}
	}
}

// minDistinct is the length in bytes from which gm itself refuses a witness that another row has.
const minDistinct = 24

const witnessRemedy = "Check the work, then commit the row closed with a witness of its own that says what was seen and where."

var (
	citation = regexp.MustCompile(`(` + receipt.FilePattern + `)(?::L?|#L|,? lines? )(\d{1,7})\b`)
	fileName = regexp.MustCompile(`[\pL\d_.@+-]*[\pL\d]`)
	url      = regexp.MustCompile(`[A-Za-z][A-Za-z0-9+]*://\S*`)
)

// citations are the places that a witness names; of a range or a list, the first line.
func citations(witness string) []claims.Citation {
	var found []claims.Citation
	for _, m := range citation.FindAllStringSubmatch(url.ReplaceAllString(witness, " "), -1) {
		line, _ := strconv.Atoi(m[2])
		found = append(found, claims.Citation{Path: strings.ReplaceAll(m[1], `\`, "/"), CitedLine: line})
	}
	return found
}

// checkCitations states the worst of a witness's citations. It names a file only as the repository does.
func (h *history) checkCitations(s sighting) {
	unknown := 0
	for _, c := range citations(s.witness) {
		file, err := h.cited.Find(c)
		h.Fail(err)
		switch {
		case file.HasLine:
		case file.Path != "":
			h.rowFlaw(s, claims.Miscited, witnessRemedy, "has a witness that cites a line past the end of %q, in every commit", file.Path)
			return
		case h.IsCode(c.Path) && !strings.HasPrefix(c.Path, "/"):
			unknown++
		}
	}
	if unknown > 0 {
		h.rowFlaw(s, claims.Miscited, "Cite files by their path in this repository, or check by hand those of another.",
			"has a witness with citations that no commit has (%d)", unknown).Doubtful = true
	}
}

// checkRelevance remarks on witnesses that cite files of the repository, when no row names any file that the change touches.
func (h *history) checkRelevance(isEvidence func(string) bool) {
	named, example := map[string]bool{}, ""
	for _, s := range h.own {
		if !s.closed {
			continue
		}
		for _, name := range fileName.FindAllString(s.title+" "+s.witness, -1) {
			named[strings.ToLower(name)] = true
		}
		for _, c := range citations(s.witness) {
			file, err := h.cited.Find(c)
			h.Fail(err)
			example = cmp.Or(example, file.Path)
		}
	}
	work := slices.DeleteFunc(slices.Clone(h.Files), func(file change.File) bool { return isEvidence(file.Path) })
	isNamed := func(file change.File) bool {
		return named[strings.ToLower(path.Base(file.Path))] || named[strings.ToLower(path.Base(file.OldPath))]
	}
	if example != "" && len(work) > 0 && !slices.ContainsFunc(work, isNamed) {
		h.flaw(0, claims.Unbacked, "Check that the rows are about this change.",
			"the witnesses cite files such as %q, but no closed row names a file that the change touches", example).Remark = true
	}
}

// checkReuse finds the closed rows whose witness an earlier row has, of this change or of the base.
func (h *history) checkReuse() {
	first := map[string]string{}
	for _, r := range h.base.rows {
		if r.closed {
			first[claims.Wording(r.witness)] = r.id
		}
	}
	for _, s := range h.own {
		if !s.closed || len(s.witness) < minDistinct {
			continue
		}
		wording := claims.Wording(s.witness)
		if other, taken := first[wording]; taken && other != s.id {
			h.rowFlaw(s, claims.Reused, witnessRemedy, "has the same witness as row %.80q", other)
		} else {
			first[wording] = s.id
		}
	}
}
