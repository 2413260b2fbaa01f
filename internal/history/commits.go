package main

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proofmark/proofmark/internal/scenario"
)

// The sample is chosen without Proofmark's own classes, so that a fault in those cannot take a commit out of it.
const (
	code      = "*.{go,py,js,mjs,cjs,jsx,ts,mts,cts,tsx,rs,c,h,cc,cpp,cs,java,kt,php,rb,swift}"
	asideDirs = "**/{test,tests,__tests__,testdata,spec,doc,docs,example,examples,bench,benchmark,benchmarks}/**"
	asideName = "{test.*,test_*,*_test.*,*.test.*,*.test-d.*,*.spec.*,conftest.py,bench.*,*.config.*,.*}"
)

// commit is one step of a branch's first-parent history.
type commit struct {
	id, parent, subject string
}

// isSource reports whether a file is program code other than tests, docs, examples, benchmarks and tool settings.
func isSource(file string) bool {
	name := path.Base(file)
	return doublestar.MatchUnvalidated(code, name) &&
		!doublestar.MatchUnvalidated(asideName, name) &&
		!doublestar.MatchUnvalidated(asideDirs, file)
}

// latest returns up to n first-parent commits of HEAD that change source, the newest first.
func latest(ctx context.Context, repo string, n int) ([]commit, error) {
	log, err := scenario.Git(ctx, repo, "log", "--first-parent", "--min-parents=1", "--diff-merges=first-parent",
		"--no-renames", "--name-only", "-z", "--format=%x00%x00%H %P%n%s", "HEAD", "--")
	if err != nil {
		return nil, fmt.Errorf("reading the history of %s: %w", repo, err)
	}
	var commits []commit
	// Within a record, one NUL ends the header and each file's name, so two in a row occur only between records.
	for record := range strings.SplitSeq(log, "\x00\x00") {
		header, files, _ := strings.Cut(strings.TrimPrefix(record, "\x00"), "\x00\n")
		if len(commits) < n && slices.ContainsFunc(strings.Split(files, "\x00"), isSource) {
			line, subject, _ := strings.Cut(header, "\n")
			ids := strings.Fields(line)
			commits = append(commits, commit{id: ids[0], parent: ids[1], subject: subject})
		}
	}
	return commits, nil
}
