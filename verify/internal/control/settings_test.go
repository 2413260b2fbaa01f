package control_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// settingsTried gives each version of a file that is tried, after a change that replaces lines in place.
func settingsTried(t *testing.T, path, before, after string) (tried []string) {
	t.Helper()
	in := newFiles(t)
	in.Blobs["old"], in.Blobs["new"] = []byte(before), []byte(after)
	file := change.File{
		Path: path, OldPath: path, Status: change.Modified,
		Old: change.Entry{Path: path, Kind: change.Regular, ID: "old"}, New: change.Entry{Path: path, Kind: change.Regular, ID: "new"},
	}
	oldLines := strings.Split(before, "\n")
	for i, line := range strings.Split(after, "\n") {
		if line != oldLines[i] {
			file.Removed = append(file.Removed, change.Line{Number: i + 1, Text: oldLines[i]})
			file.Added = append(file.Added, change.Line{Number: i + 1, Text: line})
		}
	}
	in.Files = project.Files{{File: file, Class: policy.Source}}
	for _, c := range control.Plan(in).Controls {
		if c.Experiment != nil {
			tried = append(tried, string(c.Experiment.Edits[0].Data))
		}
	}
	return tried
}

func TestOnlyTheChecksSettingsArePutBack(t *testing.T) {
	const manifest = "{\n  \"scripts\": {\n    \"lint\": \"eslint --max-warnings L\"\n  },\n  \"devDependencies\": {\n    \"eslint\": \"V\"\n  }\n}"
	const pyproject = "[project]\r\ndependencies = [\"a==V\"]\r\n[tool.coverage.report]\r\nfail_under = L\r\n"
	fill := func(text, limit, version string) string {
		return strings.NewReplacer("L", limit, "V", version).Replace(text)
	}
	for _, c := range []struct {
		path, before, after string
		want                []string
	}{
		{"package.json", fill(manifest, "0", "8"), fill(manifest, "5", "9"), []string{fill(manifest, "0", "9")}},
		{"package.json", fill(manifest, "0", "8"), fill(manifest, "0", "9"), nil},
		{"pyproject.toml", fill(pyproject, "90", "1"), fill(pyproject, "50", "2"), []string{fill(pyproject, "90", "2")}},
		{"mypy.ini", "a = 1\nb = 1", "a = 2\nb = 2", []string{"a = 1\nb = 1", "a = 1\nb = 2", "a = 2\nb = 1"}},
		{"mypy.ini", "# one", "# two", nil},
		{".eslintrc.json", "{\"a\": [\n1]}", "{\"a\":\n1}", []string{"{\"a\": [\n1]}"}},
		{"config.json", `{"a": 1}`, `{"a": 2}`, nil},
		{"templates/app/tsconfig.json", `{"a": 1}`, `{"a": 2}`, nil},
	} {
		if got := settingsTried(t, c.path, c.before, c.after); !slices.Equal(got, c.want) {
			t.Errorf("%s: tried %q, want %q", c.path, got, c.want)
		}
	}
}
