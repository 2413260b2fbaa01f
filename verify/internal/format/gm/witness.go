package gm

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/receipt"
)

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
