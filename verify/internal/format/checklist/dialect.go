package checklist

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/format"
)

// dialect is how one tool keeps its lists.
type dialect struct {
	name  string
	signs []string
	// place matches a list's path, in a repository's top or below it.
	place *regexp.Regexp
	// alwaysList says that no other kind of file is kept there, and ownsFolder that the list's folder holds only its spec.
	alwaysList, ownsFolder bool
	// isStory says that only one section holds tasks, and that another lists the files.
	isStory bool
}

// dialects are in order, since the folder of Kiro's ends like that of spec-kit's.
var dialects = []dialect{
	{name: "Kiro", signs: []string{".kiro/specs"}, place: below(`\.kiro/specs/.+/tasks\.md`), alwaysList: true, ownsFolder: true},
	{name: "OpenSpec", signs: []string{"openspec/changes"}, place: below(`(?:openspec|spectr)/changes/.+/tasks\.md`), alwaysList: true, ownsFolder: true},
	{name: "spec-kit", signs: []string{".specify", "specs/*/tasks.md"}, place: below(`specs/(?:[^/]+/){1,2}tasks\.md`), alwaysList: true, ownsFolder: true},
	{
		name: "BMAD", signs: []string{"_bmad", "_bmad-output", ".bmad-core", "docs/stories/*.story.md"}, isStory: true,
		place: below(`(?:docs/(?:stories|sprint-artifacts)|_?bmad-output/implementation-artifacts)/.+\.md`),
	},
}

// plain is a list that only the policy names.
var plain = dialect{name: "task list"}

func below(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)(?:^|/)` + pattern + `$`) }

// samples are the folders whose lists belong to a program's tests or templates, and claim nothing of the change.
var samples = regexp.MustCompile(`(?i)(?:^|/)(?:testdata|fixtures?|__fixtures__|templates?|examples?|node_modules|vendor)/`)

func dialectOf(name string) (dialect, bool) {
	i := slices.IndexFunc(dialects, func(d dialect) bool { return d.place.MatchString(name) })
	if i < 0 || samples.MatchString(name[:dialects[i].place.FindStringIndex(name)[0]]+"/") && !path.IsAbs(name) {
		return plain, false
	}
	return dialects[i], true
}

func tools() (all []format.Tool) {
	for _, d := range dialects {
		all = append(all, format.Tool{Name: d.name, Signs: d.signs})
	}
	return all
}

var (
	archiveDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d-`)
	archived    = regexp.MustCompile(`/archive/(?:\d{4}-\d\d-\d\d-)?`)
)

// spec is a name that a list keeps when it is moved.
func (d dialect) spec(name string) string {
	if d.ownsFolder {
		name = path.Dir(name)
	}
	return d.name + "/" + archiveDate.ReplaceAllString(strings.ToLower(path.Base(name)), "")
}

// unarchived is where a list lay before it was put away.
func (d dialect) unarchived(name string) string { return archived.ReplaceAllString(name, "/") }
