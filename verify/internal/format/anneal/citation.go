package anneal

import (
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

var (
	fileName = regexp.MustCompile(`(?:(?:[\w.~@-]*[/\\])+|\b)[\pL\pN_*][\pL\pN_.*+=@%{}-]*\.(?:[a-zA-Z]\w*|\{[\w,]+\})`)
	// A captured file is known by its folder, or by a name that anneal gives and no folder that is someone else's.
	evidenceFolder = regexp.MustCompile(`(?:^|/)(?:e2e-evidence|\.anneal/runs)/`)
	evidenceName   = regexp.MustCompile(`^(?:\./)?(?:hephaestus/|evidence/|(?:reviews/)?hephaestus-evidence/)?(?:step-\d[^/]*|build\.log)$`)
	linkTarget     = regexp.MustCompile(`\]\(([^\s():]+)\)`)
	placeholder    = regexp.MustCompile(`-(?:NN?|nn|XX?|xx)\b|\{\w+\}|\.\.\.`)

	// What stands around a name or a command that is only an example, or that is said not to be there.
	asideBefore = regexp.MustCompile("(?i)(?:\\b(?:e\\.g\\.|for (?:example|instance)|such as|(?:are|be) (?:named|called)|naming|pattern|would)" +
		"(?:[^.;|)]|\\.\\w)*|\\b(?:no|like|instead of|rather than|not run))[\\s`\"']*$")
	asideAfter = regexp.MustCompile("(?i)^[`\"',\\s]*(?:and so on|etc\\b|would\\b|(?:is|was|does)(?: not|n't) " +
		"(?:taken|captured|written|needed|produced|run|defined|available|applicable|apply))")
)

// isAside says whether text[start:end] is spoken of without being claimed.
func isAside(text string, start, end int) bool {
	const reach = 100
	return asideBefore.MatchString(text[max(0, start-reach):start]) || asideAfter.MatchString(text[end:min(len(text), end+reach)])
}

// linkedIn finds the captured files that Markdown links to, since its outline keeps only a link's text.
func linkedIn(file, text string) []claims.Statement {
	var cited []claims.Statement
	for i, line := range strings.Split(text, "\n") {
		for _, link := range linkTarget.FindAllStringSubmatch(line, -1) {
			cited = append(cited, citedIn(statedAt(file, link[1], i+1), false)...)
		}
	}
	return cited
}

// citedIn finds the captured files that prose cites. A glob cites only in a place that is meant for evidence.
func citedIn(prose claims.Statement, forEvidence bool) []claims.Statement {
	var cited []claims.Statement
	for _, at := range fileName.FindAllStringIndex(prose.Text, -1) {
		file := strings.ReplaceAll(prose.Text[at[0]:at[1]], `\`, "/")
		isPattern := placeholder.MatchString(path.Base(file)) || !forEvidence && strings.ContainsAny(file, "*{")
		if (evidenceFolder.MatchString(file) || evidenceName.MatchString(file)) && !isPattern && !isAside(prose.Text, at[0], at[1]) {
			cited = append(cited, claims.Statement{Text: file, Place: prose.Place})
		}
	}
	return cited
}
