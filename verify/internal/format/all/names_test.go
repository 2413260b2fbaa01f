package all_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/format/all"
)

// harnessNames matches each harness's name, also as a package spells it, and its signs.
func harnessNames() *regexp.Regexp {
	var names []string
	for _, f := range all.Formats {
		if len(f.Signs) == 0 {
			continue // It is no harness.
		}
		names = append(names, `\b`+strings.ReplaceAll(regexp.QuoteMeta(f.Name), "-", "-?")+`\b`)
		for _, sign := range f.Signs {
			names = append(names, regexp.QuoteMeta(sign[strings.LastIndex(sign, "*")+1:])+`\b`)
		}
	}
	return regexp.MustCompile("(?i)" + strings.Join(names, "|"))
}

// literalsMatching has the string literals of Go source that match. Import paths are among them.
func literalsMatching(pattern *regexp.Regexp, source []byte) (found []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind == token.STRING && pattern.MatchString(text) {
			found = append(found, text)
		}
	}
	return found
}

func TestOnlyAFormatNamesAHarness(t *testing.T) {
	t.Parallel()
	names, project := harnessNames(), os.DirFS(testneed.Root())
	scenariotest.Must(t, fs.WalkDir(project, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (path.Dir(file) == "verify/internal/format" || entry.Name() == "testdata" || entry.Name() == ".git"):
			return fs.SkipDir
		case path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(project, file)
		for _, literal := range literalsMatching(names, source) {
			t.Errorf("%s names a harness in %s; have the format say it", file, literal)
		}
		return err
	}))
}

func TestNamesAreToldFromLookAlikes(t *testing.T) {
	t.Parallel()
	named := []string{`"x/format/glmhammer"`, `".gm/prd.yml"`, "`Run pantheon`", `"e2e-evidence/hephaestus/a"`, `"p/AUDIT.md"`}
	source := strings.Join(named, "\n") + "\n" + `"segment" "a plan alone" "phases" // anneal`
	if got := literalsMatching(harnessNames(), []byte(source)); !slices.Equal(got, named) {
		t.Errorf("got %q, want %q", got, named)
	}
}
