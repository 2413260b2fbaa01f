package control

import (
	"bytes"
	"encoding/json"
	"path"
	"regexp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var (
	// Any variable of a buildScript can narrow its test target.
	buildScript = regexp.MustCompile(`^((GNU)?[Mm]akefile|[Jj]ustfile)$`)
	// hostsConfig are source files that can also say which tests run.
	hostsConfig = regexp.MustCompile(`^(pyproject\.toml|setup\.cfg|vite\.config\.\w+|package\.json)$`)
	aboutTests  = regexp.MustCompile(`(?i)test|spec|ignore|clude|select|skip|addopts|marker|jest|mocha|\bava\b|-(k|m|run)\b|\.py\b`)
)

// runnerConfigsOf finds the changes to source files that may decide which tests run. The old content of each is
// what to run the base's tests under.
func runnerConfigsOf(c Contents) testFiles {
	var configs []*testFile
	for _, file := range c.Files.Of(policy.Source) {
		edited := slices.Concat(file.Added, file.Removed)
		name := path.Base(file.Path)
		concernsTests := buildScript.MatchString(name) ||
			hostsConfig.MatchString(name) && slices.ContainsFunc(edited, func(line change.Line) bool { return aboutTests.MatchString(line.Text) })
		if file.Status != change.Modified || !concernsTests {
			continue
		}
		v, writable := c.versions(file)
		if writable && name == "package.json" {
			v.old, writable = withOldRunner(v.old, v.new)
		}
		if writable {
			configs = append(configs, &testFile{versions: v, shared: true})
		}
	}
	return configs
}

// withOldRunner is the new package.json with the old one's scripts and runner settings. The rest stays, since the new
// source may need its exports and module type. It is false when those settings are the same.
func withOldRunner(oldText, newText []byte) ([]byte, bool) {
	var old, merged map[string]json.RawMessage
	if json.Unmarshal([]byte(markdown.Text(oldText)), &old) != nil || json.Unmarshal([]byte(markdown.Text(newText)), &merged) != nil || merged == nil {
		return nil, false
	}
	differs := false
	for _, key := range []string{"scripts", "jest", "mocha", "ava", "tap"} {
		differs = differs || !bytes.Equal(old[key], merged[key])
		if delete(merged, key); old[key] != nil {
			merged[key] = old[key]
		}
	}
	data, err := json.Marshal(merged)
	return data, differs && err == nil
}

// onlyTestScript is what "npm test" runs, if that is one script.
func onlyTestScript(files *change.Tree) string {
	var manifest struct{ Scripts map[string]string }
	text, err := files.Read("package.json")
	if err != nil || json.Unmarshal([]byte(markdown.Text(text)), &manifest) != nil || manifest.Scripts["pretest"] != "" {
		return ""
	}
	return manifest.Scripts["test"]
}
