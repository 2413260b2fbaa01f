package control

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
)

var (
	// meddling is how one test can keep others from running, or change what they see.
	meddling = regexp.MustCompile(`(?i)exit|\bonly\b|skip|xfail|TestMain|func init|load_tests|pytest_|setattr|sys\.modules|prototype|global`)
	// observing is how a test speaks of what the program under test does.
	observing = regexp.MustCompile(`(?i)(exits|skips)(\b|_)|(?-i:(Exits|Skips)[A-Z])|ExitError|ExitCode\(\)|exit_code|exit (code|status)|raises\(SystemExit\)`)
)

func (f *testFile) speaksOfMeddling() bool {
	return meddling.MatchString(observing.ReplaceAllString(joined(f.Added), " "))
}

var (
	// assignment captures the variable that a line sets, and the path to a part of it.
	assignment = regexp.MustCompile(`^\s*([\w$]+)([.\[][^=(]*?)?\s*[-+|]?=[^=>]`)
	// declaration captures the names that a line makes local.
	declaration = regexp.MustCompile(`([\w, ]+):=|\b(?:var|let|const|as|for) +([\w$, {}\[\]]+)|\b(?:def|func|function)\b[\w ]*\(([^)]*)|\(([^()]*)\) *=>`)
	lasting     = regexp.MustCompile(`\bos\.(Setenv|Unsetenv|Chdir|chdir|putenv|environ\.(update|pop|setdefault))\(|patch.*\.start\(\)`)
)

// assignsOutsideTest says whether a test gained a line that sets what outlasts it, such as a module's function.
func (f *testFile) assignsOutsideTest() bool {
	for _, span := range f.after {
		added := within(f.Added, span)
		if len(added) == 0 {
			continue
		}
		local := localNames(f.Path, f.is[span.Name].text)
		if slices.ContainsFunc(added, func(line change.Line) bool {
			target := assignment.FindStringSubmatch(line.Text)
			return lasting.MatchString(line.Text) || target != nil && !local[target[1]]
		}) {
			return true
		}
	}
	return false
}

func localNames(file, test string) map[string]bool {
	names := []string{"_", "self", "this"}
	for line := range strings.Lines(test) {
		for _, match := range declaration.FindAllStringSubmatch(line, -1) {
			names = append(names, word.FindAllString(strings.Join(match[1:], " "), -1)...)
		}
		if target := assignment.FindStringSubmatch(line); target != nil && target[2] == "" && path.Ext(file) == ".py" {
			names = append(names, target[1])
		}
	}
	return setOf(names)
}

// swapsImport says whether a name that the old tests import now stands for something else.
func (f *testFile) swapsImport() bool {
	now := imports(f.new)
	for name, origin := range imports(f.old) {
		if cmp.Or(now[name], origin) != origin {
			return true
		}
	}
	return false
}

var (
	// importForms capture the module and the names of an import in Python, JavaScript and Go.
	importForms = []*regexp.Regexp{
		regexp.MustCompile(`(?m)^from (?P<module>\S+) import (?P<names>\([^)]*|[^#\n]*)`),
		regexp.MustCompile(`(?m)^import (?P<module>)(?P<names>[\w., ]+)\r?$`),
		regexp.MustCompile(`(?m)^import (?P<names>[^'"]*) from ['"](?P<module>[^'"]*)`),
		regexp.MustCompile(`(?m)^(?:const|let|var) (?P<names>[^=]*)= require\(['"](?P<module>[^'"]*)`),
		regexp.MustCompile(`(?m)^(?:import |\t)(?P<names>\w+ )?"(?P<module>[\w./-]+)"\r?$`),
	}
	importedWord = regexp.MustCompile(`[\w$.-]+`)
)

// imports holds where each name that a file imports comes from.
func imports(src []byte) map[string]string {
	origins := map[string]string{}
	for _, form := range importForms {
		for _, match := range form.FindAllStringSubmatch(string(src), -1) {
			module := match[form.SubexpIndex("module")]
			for item := range strings.SplitSeq(cmp.Or(match[form.SubexpIndex("names")], path.Base(module)), ",") {
				// In "a as b" and "a: b", b stands for a.
				if words := importedWord.FindAllString(item, -1); len(words) > 0 {
					origins[words[len(words)-1]] = module + " " + words[0]
				}
			}
		}
	}
	return origins
}
