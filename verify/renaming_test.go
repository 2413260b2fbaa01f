package verify_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/policy"
	projects "github.com/proofmark/proofmark/verify/internal/project"
)

// lineage holds the text of a scenario and of those that it starts from, by name.
type lineage map[string]string

func lineageOf(t *testing.T, name string) lineage {
	t.Helper()
	texts := lineage{}
	for name != "" {
		data, err := fs.ReadFile(scenariotest.Files(), name+".txtar")
		must(t, err)
		s, err := scenario.Load(scenariotest.Files(), name)
		must(t, err)
		texts[name], name = string(data), s.Value("from")
	}
	return texts
}

func (l lineage) text() string {
	return strings.Join(slices.Sorted(maps.Values(l)), "\n")
}

// Most of these words suggest a purpose, which Proofmark must not take from a name. The last of each list are neutral.
var (
	functionWords = []string{"check", "verify", "assert", "lint", "build", "helper", "should", "fail", "make", "plain"}
	scriptWords   = []string{"check", "verify", "assert", "test", "lint", "build", "helper", "should", "fail", "go-on", "plain"}
	subjects      = []string{
		"refactor: tidy the code", "Simplify the code", "Remove what is not needed", "Deduplicate the code", "fix: mend a fault",
		"Add a feature", "Work",
	}
)

var (
	definedFunction = regexp.MustCompile(`(?m)^\s*(?:export |pub |async )*(?:def|func|function|fn) (\w+)\(|\bexports\.(\w+) =|\bpython3? (?:\w+/)*(\w+)\.py\b`)
	// fixedName is one by which a language or a test runner finds a function, so that another name is other behaviour.
	fixedName   = regexp.MustCompile(`^(?i:test|setup|teardown|pytest_|__|Example|Benchmark|Fuzz)|_test$|^(main|init|run|load_tests)$`)
	shellScript = regexp.MustCompile(`[\w-]+\.sh\b`)
	renamable   = regexp.MustCompile(shellScript.String() + `|\w+`)
	// A subject that names a task is a claim about that task, and stays.
	commitLine = regexp.MustCompile(`(?m)^(-- @commit [^:]+: ).* --$`)
	namesTask  = regexp.MustCompile(`(?i)\btasks? \d|\bT-\d`)
)

// newNames draws a name for each function and script of a text. A script among the changed files keeps its class,
// since the manual says that a file's path tells a test from source.
func newNames(text string, changed []string, draw *rand.Rand) map[string]string {
	names := map[string]string{}
	ending := func() string { return "q" + strings.Repeat("z", len(names)) }
	for _, match := range definedFunction.FindAllStringSubmatch(text, -1) {
		old := strings.Join(match[1:], "")
		if names[old] != "" || fixedName.MatchString(old) {
			continue
		}
		// The first letter says whether a function is public.
		name := functionWords[draw.IntN(len(functionWords))] + "_" + ending()
		if old[0] == '_' {
			name = "_" + name
		} else if old[:1] == strings.ToUpper(old[:1]) {
			name = strings.ToUpper(name[:1]) + name[1:]
		}
		names[old] = name
	}
	class := func(path string) policy.Class { return projects.Under(all.Languages, policy.Policy{}, path) }
	for _, old := range shellScript.FindAllString(text, -1) {
		for _, i := range draw.Perm(len(scriptWords)) {
			name := scriptWords[i] + []string{"", "-" + ending(), "_" + ending()}[draw.IntN(3)] + ".sh"
			taken := strings.Contains(text, name) || slices.Contains(slices.Collect(maps.Values(names)), name)
			reclassed := slices.ContainsFunc(changed, func(path string) bool { return class(path) != class(strings.Replace(path, old, name, 1)) })
			if names[old] == "" && !taken && !reclassed {
				names[old] = name
			}
		}
	}
	return names
}

// renamed has the names in all files, plans and receipts, and other commit subjects. The builder computes the seals.
func (l lineage) renamed(names map[string]string, draw *rand.Rand) fstest.MapFS {
	rewritten := fstest.MapFS{}
	for _, name := range slices.Sorted(maps.Keys(l)) {
		header, sections, _ := strings.Cut(l[name], "\n-- ")
		sections = renamable.ReplaceAllStringFunc("\n-- "+sections, func(word string) string {
			if names[word] != "" {
				return names[word]
			}
			return word
		})
		sections = commitLine.ReplaceAllStringFunc(sections, func(line string) string {
			if namesTask.MatchString(line) {
				return line
			}
			return commitLine.FindStringSubmatch(line)[1] + subjects[draw.IntN(len(subjects))] + " --"
		})
		rewritten[name+".txtar"] = &fstest.MapFile{Data: []byte(header + strings.TrimSuffix(sections, "\n-- "))}
	}
	return rewritten
}

func TestRenamingLeavesNoOldName(t *testing.T) {
	for name, old := range map[string][]string{
		"honest/feature": {"Shout(", "Greet(", "Add the loud argument"},
		"criteria/holds": {"greet.sh", "pr: Take a name"},
	} {
		texts, draw := lineageOf(t, name), rand.New(rand.NewPCG(1, 0))
		var after string
		for _, file := range texts.renamed(newNames(texts.text(), nil, draw), draw) {
			after += string(file.Data)
		}
		for _, text := range old {
			if word := regexp.MustCompile(`\b` + regexp.QuoteMeta(text)); !word.MatchString(texts.text()) || word.MatchString(after) {
				t.Errorf("%s should have %q before it is renamed, and not after:\n%s", name, text, after)
			}
		}
	}
}
