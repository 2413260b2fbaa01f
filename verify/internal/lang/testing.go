package lang

import (
	"io/fs"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Testing is what a language says about running a project's tests. Any part may be left out.
type Testing struct {
	// Runners are listed so that the first one that a project is seen to use is the best for running a few tests.
	Runners []Runner
	// Hooks has a folder "hooks" of files that make the runners report every test. Three names have a meaning there.
	// env.sh is sourced before each command. shim.sh is sourced when a Shimmed program starts, with its name in $program,
	// and may call `record`. keep.awk picks the lines that `record` keeps of a very long output. In all of them
	// $proofmark_own is the folder.
	Hooks   fs.FS
	Shimmed []string
	// Compiled says that the code is built before it runs.
	Compiled bool
	// PrintedCause is why a text says that a test failed. It serves where no hook saw the failure.
	PrintedCause func(text string) testresult.Cause
	Names        Names
	Patterns     Patterns
	Tools        Tools
	// Packages is the name of the folder in a project that holds the packages that it has installed.
	Packages string
	// ToolFolders are parts of a path that mark a program as installed, and not as the project's own.
	ToolFolders []string
	// Litter are the names of caches that any run writes into a checkout.
	Litter []string
	// Launcher is nil unless a package manager starts the tests.
	Launcher *Launcher
	// Imports capture, in groups of those names, the "module" and the "names" of each form of import.
	Imports []*regexp.Regexp
	// AssignmentDeclares says that to set a plain name in a function makes it local.
	AssignmentDeclares bool
	// PackageTests is the ending of test files that no code outside their folder can import.
	PackageTests string
}

// Launcher is a package manager that keeps a project's test command in a File of that name.
type Launcher struct {
	File string
	// WithOldRunner is the new file with the old one's scripts and runner settings. It is false when those are the same.
	WithOldRunner func(oldText, newText string) ([]byte, bool)
}

// Runner is one program that runs tests.
type Runner struct {
	Name testresult.Runner
	// Parse finds the runner's results in a text that may hold anything else too.
	Parse func(lines []testresult.Line) testresult.Report
	// Read reads what the hooks left. A runner whose hook writes events, which are the same for all, needs none.
	Read func(results Results) testresult.Report
	// Obeys says that its hook runs only the tests that OnlyVariable names.
	Obeys bool
	// Select is a script that runs some of the tests at a path, which starts at the project's folder as the script does.
	// It lacks the project's options, so it serves only where no check gets as far as those tests. It may run more.
	Select func(path string, tests Selection) string
	// All is the usual command for all tests, in the project's folder. Like Select, it serves only where a check cannot.
	All string
	// Relaunch starts some tests again without building them, from what the hook left in the folder PROOFMARK_KEPT. Its
	// output is for Parse. With failFast it may stop at the first failure.
	Relaunch func(kept, path string, tests Selection, failFast bool) string
	// Repeats says that its hook plays all the rounds that RoundsVariable lists, in one start of the runner.
	Repeats bool
	// Extend makes a command that starts the runner run a file's tests too. It serves where only the command knows how
	// to start it.
	Extend func(command, file string) string
}

// Results holds the text of each file that the hooks left for one command, by its name: a process id, a dot and a kind.
type Results map[string]string

// Of yields the process id and the text of each file of one kind.
func (r Results) Of(kind string) iter.Seq2[string, string] {
	return func(yield func(id, text string) bool) {
		for _, name := range slices.Sorted(maps.Keys(r)) {
			if id, found := strings.CutSuffix(name, "."+kind); found && !yield(id, r[name]) {
				return
			}
		}
	}
}

// Runners lists the runners of all languages.
func (s Set) Runners() []Runner {
	var runners []Runner
	for _, language := range s {
		runners = append(runners, language.Runners...)
	}
	return runners
}

// ParseOutput reads the results in any text: a command's output, or prose with output pasted into it. A test counts
// only in a form that its runner prints.
func (s Set) ParseOutput(output string) testresult.Report {
	lines := testresult.Lines(output)
	var reports []testresult.Report
	for _, runner := range s.Runners() {
		reports = append(reports, runner.Parse(lines))
	}
	return testresult.Merge(reports...)
}

// PrintsLoad says whether the output of a runner that has no hook ends for the cause Load.
func (s Set) PrintsLoad(output string) bool {
	return s.Any(func(l *Language) bool { return l.PrintedCause != nil && l.PrintedCause(output) == testresult.Load })
}
