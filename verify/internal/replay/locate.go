package replay

import (
	"context"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Locate finds the place in the head of each failure: its first new failing test, or else what does not compile.
func Locate(ctx context.Context, known lang.Set, head *change.Tree, results []Result) (err error) {
	for i := range results {
		result := &results[i]
		switch failed := result.New(); {
		case result.Status != Failed:
		case len(failed) > 0:
			result.Culprit, err = declaration(ctx, known, head, failed[0])
		case len(result.Step.Report.Broken) > 0:
			result.Culprit = firstCited(head, result.Suite.Project, result.Step.Report.Broken[0].Detail)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func declaration(ctx context.Context, known lang.Set, head *change.Tree, test testresult.Test) (claims.Place, error) {
	var place claims.Place
	name := known.DeclaredName(test)
	if name == "" {
		return place, nil
	}
	matches, err := head.Grep(ctx, []string{name})
	best := 0
	for _, match := range matches {
		if score := likelihood(known, match, test); score > best && holdsTests(known, match.Path) {
			best, place = score, claims.Place{Path: match.Path, Line: match.Number}
		}
	}
	return place, err
}

// cited is a place as compilers and tracebacks write it.
var cited = regexp.MustCompile(`([\w./-]+\.\w+)(?::|", line )(\d+)`)

// firstCited is the first place in a message that is a file of the head, by its path from a project or from the top.
func firstCited(head *change.Tree, dir, message string) claims.Place {
	const most = 20
	for _, match := range cited.FindAllStringSubmatch(message, most) {
		for _, file := range []string{path.Join(dir, match[1]), path.Clean(match[1])} {
			if entry, err := head.Entry(file); err == nil && entry.IsFile() {
				line, _ := strconv.Atoi(match[2])
				return claims.Place{Path: file, Line: line}
			}
		}
	}
	return claims.Place{}
}

// likelihood ranks the lines that hold a test's name: the whole name before a longer one, in the test's own suite.
func likelihood(known lang.Set, match change.Match, test testresult.Test) int {
	score := 1
	if _, after, _ := strings.Cut(match.Text, known.DeclaredName(test)); strings.IndexAny(after, "('\"`") == 0 {
		score += 2
	}
	if test.Suite == match.Path || test.Folder == path.Dir(match.Path) || known.Any(func(l *lang.Language) bool {
		return l.Names.SuiteNames != nil && l.Names.SuiteNames(test.Suite, match.Path)
	}) {
		score++
	}
	return score
}

// holdsTests includes source that has its tests inline.
func holdsTests(known lang.Set, file string) bool {
	language := known.For(file)
	return project.Path(known, file) == policy.Test || language != nil && language.InlineTests
}
