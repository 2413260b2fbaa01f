package all_test

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// sample is the evidence of one honest run that adds shout.go. Each format keeps one in testdata/honest.txtar, below
// these lines:
//
//	format: the format's name
//	plan: the file that is its plan
//	harness: the name of its run, where that is not the format's
//	description: the pull request's, if it has one
//	subject: the commit's subject, if that matters
//	unparsed: the files in which any text is valid, if there are such
type sample struct {
	header map[string]string
	files  map[string]string
}

// samples are by the name of their format.
func samples(t *testing.T) map[string]sample {
	t.Helper()
	names, err := filepath.Glob("../*/testdata/honest.txtar")
	scenariotest.Must(t, err)
	all := map[string]sample{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		scenariotest.Must(t, err)
		archive, s := txtar.Parse(data), sample{map[string]string{}, map[string]string{}}
		for line := range strings.Lines(string(archive.Comment)) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			s.header[key] = value
		}
		for _, file := range archive.Files {
			s.files[file.Name] = string(file.Data)
		}
		all[s.header["format"]] = s
	}
	return all
}

// with is the sample with some files added or replaced.
func (s sample) with(files map[string]string) sample {
	s.files = maps.Clone(s.files)
	maps.Copy(s.files, files)
	return s
}

var codeExtensions = []string{".go", ".py", ".js", ".sh"}

// commit makes a real pull request of the sample and its work.
func (s sample) commit(t *testing.T) format.Input {
	t.Helper()
	dir := scenariotest.Import(t, map[string]string{"README.md": "# Greet\n"})
	files := s.with(map[string]string{"shout.go": "package main\n"}).files
	scenariotest.ImportBranch(t, dir, scenario.Head, []scenariotest.Commit{{Message: s.header["subject"], Files: files}})
	repo, err := change.Open(t.Context(), dir)
	scenariotest.Must(t, err)
	t.Cleanup(func() { _ = repo.Close() })
	c, err := repo.Change(t.Context(), change.Range{Base: scenario.Base, Head: scenario.Head})
	scenariotest.Must(t, err)
	isCode := func(file string) bool { return slices.Contains(codeExtensions, path.Ext(file)) }
	return format.Input{Change: c, Plans: []string{"docs/plans/*.md"}, IsCode: isCode, Description: s.header["description"]}
}

func read(t *testing.T, formats format.Set, in format.Input) format.Found {
	t.Helper()
	found, err := formats.Read(in)
	scenariotest.Must(t, err)
	return found
}
