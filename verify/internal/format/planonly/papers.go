package planonly

import (
	"path"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

const specsFolder = "docs/superpowers/specs/"

var (
	// specLine is a line such as "**Design spec:** [cart](../cart.md)".
	specLine     = regexp.MustCompile(`(?im)^\W*(?:\w+ )?(?:spec|specification|design)\b[^:\n]{0,20}:.*$`)
	markdownPath = regexp.MustCompile(`(?i)[\pL\pN_./-]+\.md\b`)
)

func isDesign(name string) bool { return strings.HasSuffix(strings.ToLower(name), "-design.md") }

// papersOf finds the changed Markdown that goes with the plans: their design specs, and notes in the usual folders.
func (f *finder) papersOf(plans []string) map[string]bool {
	if len(plans) == 0 {
		return nil
	}
	linked, folders := map[string]bool{}, map[string]bool{}
	for _, name := range plans {
		folders[path.Dir(name)] = true
		data, _ := f.In(f.Head).Bytes(name)
		for _, line := range specLine.FindAllString(markdown.Text(data), -1) {
			for _, link := range markdownPath.FindAllString(line, -1) {
				linked[path.Clean(link)], linked[path.Join(path.Dir(name), link)] = true, true
			}
		}
	}
	papers := map[string]bool{}
	for _, file := range f.Files {
		name := file.Path
		papers[name] = linked[name] || isUsual(name) || isMarkdown(name) && strings.HasPrefix(name, specsFolder) ||
			isDesign(name) && folders[path.Dir(name)]
	}
	return papers
}
