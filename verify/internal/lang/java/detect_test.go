package java_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/java"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var languages = lang.Set{java.Language}

// Each file named "want" lists what is detected in its folder.
func TestDetect(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/projects.txtar")
	scenariotest.Must(t, err)
	repo, err := change.Open(t.Context(), scenariotest.BuildText(t, "-- @commit main: Start --\n"+string(txtar.Format(&txtar.Archive{Files: archive.Files}))))
	scenariotest.Must(t, err)
	defer repo.Close()
	tree, err := repo.Resolve(t.Context(), "main")
	scenariotest.Must(t, err)
	for _, file := range archive.Files {
		dir, isWanted := strings.CutSuffix(file.Name, "/want")
		if !isWanted {
			continue
		}
		found := java.Language.Detect(project.Top(languages, tree).Sub(dir))
		if got := describe(found); got != string(file.Data) {
			t.Errorf("%s: got\n%swant\n%s", dir, got, file.Data)
		}
		for _, command := range found.Setup {
			if script, err := shell.Parse(command); err != nil || !languages.Matches(lang.OnlyFetches, script.Key) {
				t.Errorf("%s: every control would repeat %q: %v", dir, script.Key, err)
			}
		}
	}
}

// describe gives each member with what it needs and the suite that serves it alone.
func describe(found lang.Toolchain) string {
	text := fmt.Sprintf("%s in %q: %q\n", found.Name, found.Image, found.Suite)
	for _, member := range found.Members {
		text += fmt.Sprintf("%s %v: %s\n", member.Dir, member.Needs, found.For([]lang.Member{member}).Suite)
	}
	return strings.TrimSpace(text) + "\n"
}

func TestASetUpThatBuildsIsRepeated(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"mvn -B install -DskipTests", "./gradlew assemble", "mvn dependency:resolve && make"} {
		if languages.Matches(lang.OnlyFetches, command) {
			t.Errorf("%s is said to build nothing", command)
		}
	}
}

func TestHome(t *testing.T) {
	t.Parallel()
	for test, want := range map[string]string{"src/test/java/a/BTest.java": ".", "till/test/a/BTest.java": "till", "till/BTest.java": "till", "BTest.java": "."} {
		if got := java.Language.Home(test); got != want {
			t.Errorf("%s is at home in %q, want %q", test, got, want)
		}
	}
}

func TestAResultLeadsToItsSource(t *testing.T) {
	t.Parallel()
	files := []string{"cart/src/test/java/shop/CartTest.java", "src/test/java/other/CartTest.java", "tests/CartTest.java", "src/test/java/shop/BigCartTest.java"}
	for _, c := range []struct {
		suite, name, declared string
		holders               []string
	}{
		{"shop.CartTest", "counts(int)[1]", "counts", []string{files[0], files[2]}},
		{"other.CartTest$Empty", "counts[0: a.b]", "counts", files[1:3]},
		{"shop.BigCartTest", "adds up", "", files[3:]},
		{"module cart", "", "", files},
	} {
		test := testresult.Test{Runner: "mvn test", Suite: c.suite, Name: c.name}
		holders := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !languages.MayHold(file, test) })
		if declared := languages.DeclaredName(test); declared != c.declared || !slices.Equal(holders, c.holders) {
			t.Errorf("%s is %q in %q", test.ID(), declared, holders)
		}
	}
}
