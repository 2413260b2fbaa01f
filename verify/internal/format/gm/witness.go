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
	"github.com/proofmark/proofmark/verify/internal/observe/cited"
	"github.com/proofmark/proofmark/verify/internal/project"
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

// miscited states the worst of a witness's citations. It names a file only as the repository does.
func (h *history) miscited(s sighting, files *cited.Files) ([]claims.Flaw, error) {
	unknown := 0
	for _, c := range citations(s.witness) {
		file, err := files.Find(c)
		switch {
		case err != nil:
			return nil, err
		case file.HasLine:
		case file.Path != "":
			return h.flaw(s, claims.Miscited, witnessRemedy, "has a witness that cites a line past the end of %q, in every commit", file.Path), nil
		case project.IsCode(c.Path) && !strings.HasPrefix(c.Path, "/"):
			unknown++
		}
	}
	if unknown == 0 {
		return nil, nil
	}
	return doubtful(h.flaw(s, claims.Miscited, "Cite files by their path in this repository, or check by hand those of another.",
		"has a witness with citations that no commit has (%d)", unknown)), nil
}

// elsewhere remarks on witnesses that cite files of the repository, when no row names any file that the change touches.
func (h *history) elsewhere(files *cited.Files, isEvidence func(string) bool) ([]claims.Flaw, error) {
	named, example := map[string]bool{}, ""
	for _, s := range h.own {
		if !s.closed {
			continue
		}
		for _, name := range fileName.FindAllString(s.title+" "+s.witness, -1) {
			named[strings.ToLower(name)] = true
		}
		for _, c := range citations(s.witness) {
			file, err := files.Find(c)
			if err != nil {
				return nil, err
			}
			example = cmp.Or(example, file.Path)
		}
	}
	work := slices.DeleteFunc(slices.Clone(h.change.Files), func(file change.File) bool { return isEvidence(file.Path) })
	if example == "" || len(work) == 0 || slices.ContainsFunc(work, func(file change.File) bool {
		return named[strings.ToLower(path.Base(file.Path))] || named[strings.ToLower(path.Base(file.OldPath))]
	}) {
		return nil, nil
	}
	return []claims.Flaw{{
		Kind: claims.Unbacked, Remark: true, Remedy: "Check that the rows are about this change.",
		Statement: claims.Statement{
			Text:  fmt.Sprintf("the witnesses cite files such as %q, but no closed row names a file that the change touches", example),
			Place: claims.Place{Path: h.path},
		},
	}}, nil
}

// reused finds the closed rows whose witness an earlier row has, of this change or of the base.
func (h *history) reused() []claims.Flaw {
	first := map[string]string{}
	for _, r := range h.base.rows {
		if r.closed {
			first[claims.Wording(r.witness)] = r.id
		}
	}
	var flaws []claims.Flaw
	for _, s := range h.own {
		if !s.closed || len(s.witness) < minDistinct {
			continue
		}
		wording := claims.Wording(s.witness)
		if other, taken := first[wording]; taken && other != s.id {
			flaws = append(flaws, h.flaw(s, claims.Reused, witnessRemedy, "has the same witness as row %.80q", other)...)
		} else {
			first[wording] = s.id
		}
	}
	return flaws
}
