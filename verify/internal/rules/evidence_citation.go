package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var receiptCitation = Rule[EvidenceFacts]{
	ID:    "receipt-citation",
	Level: policy.Warn,
	Basis: Read,
	Flaws: claims.Miscited,
	Help: Help{
		Summary: "a receipt cites places that do not exist",
		Finds: "A receipt that cites a `path:line` which no commit from the merge base on has. Paths match by suffix, " +
			"with either slash. It blocks when a receipt cites three or more places, code among them, and none exists, " +
			"or when a witness cites past the end of a file.",
		Why:      "A judge that read the code cites lines that are there.",
		Innocent: "The judge cited a scratch file, or the code of a dependency without saying so.",
		Remedy:   rejudgeRemedy,
	},
	Check: eachReceipt(danglingCitations),
}

func danglingCitations(r heldReceipt) []Finding {
	dangling := r.history.Dangling[r.Path]
	var places []string
	line, citesCode := 0, false
	for _, citation := range dangling {
		if !citesOutside(r.languages, citation.Path) {
			places = append(places, strconv.Quote(fmt.Sprintf("%s:%d", citation.Path, citation.CitedLine)))
			line = cmp.Or(line, citation.Line)
			citesCode = citesCode || r.languages.IsCode(citation.Path)
		}
	}
	places = slices.Compact(slices.Sorted(slices.Values(places)))
	if _, stale := r.history.Reused[r.Path]; stale || len(places) == 0 {
		return nil
	}
	const several, shown = 3, 5
	named := strings.Join(places[:min(len(places), shown)], ", ")
	// A program's errors about scratch data look like citations too.
	if citesCode && len(places) >= several && len(dangling) == len(r.Body.Citations) {
		return aboutReceipt(r.Receipt, policy.Block, line, "cites %d places, and no commit has any of them: %s", len(places), named)
	}
	return aboutReceipt(r.Receipt, policy.Warn, line, "cites what no commit has: %s", named)
}

// citesOutside says that a path is plainly a dependency's, a toolchain's or a scratch file's.
func citesOutside(languages lang.Set, cited string) bool {
	folders := "/" + path.Dir(cited) + "/"
	within := func(folder string) bool { return strings.Contains(folders, "/"+folder+"/") }
	return strings.HasPrefix(cited, "/usr/") || strings.HasPrefix(cited, "/tmp/") ||
		languages.Any(func(l *lang.Language) bool { return slices.ContainsFunc(l.Installed, within) })
}
