package shiptest_test

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
)

// releaseSettings are the variables and arguments with which GoReleaser builds for this machine.
func releaseSettings(t *testing.T) (env, arguments []string) {
	t.Helper()
	var config struct {
		Builds []struct {
			Main                string
			Env, Flags, Ldflags []string
		}
	}
	if err := yaml.Unmarshal(projectFiles(t, ".goreleaser.yaml")[".goreleaser.yaml"], &config); err != nil {
		t.Fatal(err)
	}
	filled := func(texts []string) (all []string) {
		for _, text := range texts {
			var out strings.Builder
			if err := template.Must(template.New("").Parse(text)).Execute(&out, map[string]any{
				"Os": runtime.GOOS, "Arch": runtime.GOARCH, "Tag": "v1.2.3", "ModulePath": "github.com/proofmark/proofmark", "Env": map[string]string{},
			}); err != nil {
				t.Fatal(err)
			}
			all = append(all, out.String())
		}
		return all
	}
	build := config.Builds[0]
	return filled(build.Env), append(build.Flags, "-ldflags="+strings.Join(filled(build.Ldflags), " "), build.Main)
}

func goBuild(t *testing.T, env, arguments []string) (program string, output []byte, err error) {
	t.Helper()
	program = filepath.Join(t.TempDir(), "proofmark")
	command := exec.CommandContext(t.Context(), "go", append([]string{"build", "-buildvcs=false", "-o", program}, arguments...)...)
	command.Dir, command.Env = testneed.Root(), append(os.Environ(), env...)
	output, err = command.CombinedOutput()
	return program, output, err
}

// Only a parser can tell that this function is new, and that nothing calls it.
const unusedFunction = `-- @commit main: Start --
-- .github/proofmark.yml --
evidence: optional
-- _cart.py --
PRICE = 1
-- @commit pr: Add a total --
-- @append _cart.py --
def grand_total(): return PRICE
-- test_cart.py --
from _cart import grand_total
def test_it(): assert grand_total() == 1
`

func TestTheReleaseFileForLinux(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	testneed.Programs(t, "python-zig")
	env, arguments := releaseSettings(t)
	program, out, err := goBuild(t, env, arguments)
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("it needs the system's C library")
	}
	for want, arguments := range map[string]string{"v1.2.3": "version", "diff-unwired": "verify --base main --head pr --depth static"} {
		command := exec.CommandContext(t.Context(), program, strings.Fields(arguments)...)
		command.Dir = scenariotest.BuildText(t, unusedFunction)
		if out, err := command.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("%s does not say %q: %v\n%s", arguments, want, err, out)
		}
	}
}

func TestABuildWithoutCSaysWhatItNeeds(t *testing.T) {
	t.Parallel()
	// The linker stops at any program that holds the parser, and this is the smallest.
	command := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-o", t.TempDir(), "./verify/internal/lang/syntax")
	command.Dir, command.Env = testneed.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := command.CombinedOutput(); err == nil || !strings.Contains(string(out), "Proofmark_needs_a_C_compiler") {
		t.Errorf("got %v\n%s", err, out)
	}
}
