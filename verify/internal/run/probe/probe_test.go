package probe_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/probe"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// varying is what differs between any two runs: times, addresses and thread ids.
var varying = regexp.MustCompile(`\d+\.\d+|\(cached\)|0x[0-9a-f]+\??|goroutine \d+|' \(\d+\)| \(\d+ ?ms\)|duration_ms:? \d+\n|, estimated \d+ s`)

// Each archive is a project. Its comment lists commands ("$ …"), each with the results it must give: "status ID", and
// after " ~ " a part of the detail. A failure may begin with its cause, as in "crash: failed ID", and a line "unloaded"
// says that a program did not load. Under "$$" the command's own output must give them too, suites aside.
// A line "again" wants the same results when the command is narrowed to those tests.
//
// Every runner of every language has one in its language's testdata, named after the first word of the runner's name.
// A first line "Needs: …" lists the programs that it needs, or "image" if it runs only in the image of toolchains.
func TestRunners(t *testing.T) {
	t.Parallel()
	runners := []testresult.Runner{testresult.JUnit, "mixed", "django", "jest-30"}
	for _, runner := range all.Languages.Runners() {
		runners = append(runners, runner.Name)
	}
	for _, runner := range runners {
		name, _, _ := strings.Cut(string(runner), " ")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive := project(t, name)
			first, _, _ := strings.Cut(string(archive.Comment), "\n")
			if first == "Needs: image" {
				runInDocker(t, archive)
				return
			}
			if programs, listed := strings.CutPrefix(first, "Needs: "); listed {
				testneed.Programs(t, strings.Fields(programs)...)
			}
			runArchive(t, host.New(host.Config{Tools: all.Languages.Tools()}), archive)
		})
	}
}

// project finds an archive here or in a language's folder.
func project(t *testing.T, name string) *txtar.Archive {
	t.Helper()
	file := filepath.Join("testdata", name+".txtar")
	if found, _ := filepath.Glob(filepath.Join(languageFolders, file)); len(found) > 0 {
		file = found[0]
	}
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

const languageFolders = "../../lang/*"

func TestTimeoutNamesTheTest(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "python3")
	ws := open(t, host.New(host.Config{Tools: all.Languages.Tools()}), txtar.Parse([]byte("-- test_a.py --\nimport time, unittest\nclass A(unittest.TestCase):\n def test_hangs(self): time.sleep(60)\n")))
	outcome, report, err := probe.Run(t.Context(), all.Languages, ws, sandbox.Command{Script: "python3 -m unittest", Timeout: 6 * time.Second})
	if err != nil || !outcome.TimedOut {
		t.Fatalf("got %+v, %v; want a timeout", outcome, err)
	}
	expect(t, report, []string{"failed test_a.py::A.test_hangs ~ never ended"})
}

func open(t testing.TB, box sandbox.Sandbox, archive *txtar.Archive) sandbox.Workspace {
	t.Helper()
	t.Cleanup(func() { _ = box.Close() })
	ws, err := box.Open(t.Context(), func(dir string) error { return txtar.Write(archive, dir) })
	if err != nil {
		t.Fatal(err)
	}
	return ws
}

func runArchive(t *testing.T, box sandbox.Sandbox, archive *txtar.Archive) {
	t.Helper()
	ws := open(t, box, archive)
	for _, step := range strings.Split(string(archive.Comment), "\n$")[1:] {
		lines := strings.Split(strings.TrimSpace(step), "\n")
		script, parsed := strings.CutPrefix(lines[0], "$ ")
		t.Run(script, func(t *testing.T) { check(t, ws, script, lines[1:], parsed) })
	}
}

func check(t *testing.T, ws sandbox.Workspace, script string, want []string, parsed bool) {
	command := sandbox.Command{Script: script, Timeout: 3 * time.Minute}
	// A command that chooses its tests is meant to run otherwise under the hooks.
	narrowed := strings.Contains(script, lang.OnlyVariable)
	var plain sandbox.Outcome
	if !narrowed {
		var err error
		if plain, err = ws.Run(t.Context(), command); err != nil {
			t.Fatal(err)
		}
	}
	probed, report, err := probe.Run(t.Context(), all.Languages, ws, command)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := seen(probed), seen(plain); got != want && !narrowed {
		t.Errorf("the probe changed the outcome to\n%s\nfrom\n%s", got, want)
	}
	if at := slices.Index(want, "again"); at >= 0 {
		want = slices.Delete(want, at, at+1)
		checkNarrowed(t, ws, script, report.Tests)
	}
	if narrowed && len(want) == 0 && probed.ExitCode != 0 {
		t.Errorf("with none of its tests chosen, it exits with %d", probed.ExitCode)
	}
	if expect(t, report, want); t.Failed() {
		t.Log(probed.Output)
	}
	if got, want := names(all.Languages.ParseOutput(plain.Output)), names(report); parsed && !slices.Equal(got, want) {
		t.Errorf("the output reads as %q, want %q:\n%s", got, want, plain.Output)
	}
}

func checkNarrowed(t *testing.T, ws sandbox.Workspace, script string, tests []testresult.Test) {
	script, possible := all.Languages.Choose(tests).Narrow(script)
	if !possible || !all.Languages.Obeys(tests[0].Runner) {
		t.Fatalf("cannot narrow a command to %+v", tests)
	}
	outcome, report, err := probe.Run(t.Context(), all.Languages, ws, sandbox.Command{Script: script, Timeout: 3 * time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		if !testresult.IDs(report.With(test.Status))[test.ID()] {
			t.Errorf("%s does not give %s %s:\n%s", script, test.Status, test.ID(), outcome.Output)
		}
	}
}

func TestAProgramThatIsNamedByItsPath(t *testing.T) {
	t.Parallel()
	ws := open(t, host.New(host.Config{Tools: all.Languages.Tools()}), project(t, "go"))
	passed := []string{"passed example.com/m/mixed::TestPass"}
	for text, want := range map[string][]string{
		`cd mixed && env A=1 "$(go env GOROOT)/bin/go" test -run TestPass`: passed,
		`sh -c '/not/here/go test -run TestPass ./mixed'`:                  passed,
		`! ./not/here/go test -run TestPass ./mixed`:                       nil,
		`printf '#!/bin/sh\n[ $# = 1 ]' >go && chmod +x go && ./go test`:   nil,
	} {
		script, err := shell.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		command := sandbox.Command{Timeout: 3 * time.Minute}
		command.Script, command.Env = probe.Shimming(all.Languages, script).Watched("/dev/null", nil)
		outcome, report, err := probe.Run(t.Context(), all.Languages, ws, command)
		if err != nil || outcome.ExitCode != 0 {
			t.Errorf("%s: got %+v, %v", text, outcome, err)
		}
		expect(t, report, want)
	}
}

func seen(outcome sandbox.Outcome) string {
	return varying.ReplaceAllString(fmt.Sprintf("exit %d\nstdout: %s\nstderr: %s", outcome.ExitCode, outcome.Stdout, outcome.Stderr), "")
}

func names(report testresult.Report) []string {
	list := []string{fmt.Sprint(len(report.Broken), " broken")}
	for _, test := range report.Tests {
		list = append(list, string(test.Status)+" "+test.Name)
	}
	slices.Sort(list)
	return list
}

func expect(t *testing.T, report testresult.Report, want []string) {
	t.Helper()
	got, causes := map[string]string{}, map[string]testresult.Cause{}
	if report.Unloaded {
		got["unloaded"] = ""
	}
	for _, test := range report.Tests {
		got[string(test.Status)+" "+test.ID()] = test.Detail
		causes[string(test.Status)+" "+test.ID()] = test.Cause
	}
	for _, broken := range report.Broken {
		got["broken "+broken.Suite], causes["broken "+broken.Suite] = broken.Detail, broken.Cause
	}
	for _, line := range want {
		result, part, _ := strings.Cut(line, " ~ ")
		if cause, rest, _ := strings.Cut(result, " "); strings.HasSuffix(cause, ":") {
			if result = rest; string(causes[result])+":" != cause {
				t.Errorf("%q has the cause %q (detail %q)", line, causes[result], got[result])
			}
		}
		if detail, ok := got[result]; !ok || !strings.Contains(detail, part) {
			t.Errorf("missing %q (detail %q)", line, detail)
		}
		delete(got, result)
	}
	for result, detail := range got {
		t.Errorf("unexpected %q (detail %q)", result, detail)
	}
}

func BenchmarkOverhead(b *testing.B) {
	ws := open(b, host.New(host.Config{Tools: all.Languages.Tools()}), &txtar.Archive{})
	for b.Loop() {
		if _, _, err := probe.Run(b.Context(), all.Languages, ws, sandbox.Command{Script: "true", Timeout: time.Minute}); err != nil {
			b.Fatal(err)
		}
	}
}
