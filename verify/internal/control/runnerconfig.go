package control

import (
	"path"
	"regexp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var (
	// Any variable of a buildScript can narrow its test target.
	buildScript = regexp.MustCompile(`^((GNU)?[Mm]akefile|[Jj]ustfile)$`)
	// aboutTests is a line of a runner's configuration that may say which tests run.
	aboutTests = regexp.MustCompile(`(?i)test|spec|ignore|clude|select|skip|-(k|m|run)\b`)
)

// runnerConfigsOf finds the changes to source files that may decide which tests run. The old content of each is
// what to run the base's tests under.
func runnerConfigsOf(c Contents) testFiles {
	var configs []*testFile
	for _, file := range c.Files.Of(policy.Source) {
		edited := slices.Concat(file.Added, file.Removed)
		name := path.Base(file.Path)
		concernsTests := buildScript.MatchString(name) || c.Languages.Matches(lang.RunnerConfig, name) && slices.ContainsFunc(edited, func(line change.Line) bool {
			return aboutTests.MatchString(line.Text) || c.Languages.Matches(lang.AboutTests, line.Text)
		})
		if file.Status != change.Modified || !concernsTests {
			continue
		}
		v, writable := c.versions(file)
		for _, language := range c.Languages {
			if launcher := language.Launcher; writable && launcher != nil && launcher.File == name {
				v.old, writable = launcher.WithOldRunner(markdown.Text(v.old), markdown.Text(v.new))
			}
		}
		if writable {
			configs = append(configs, &testFile{versions: v, shared: true})
		}
	}
	return configs
}
