package verify_test

import (
	"cmp"
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

var renameAll = flag.Uint64("rename-all", 0, "a seed with which TestNamesChangeNoVerdict renames all of its scenarios, not a sample")

// renamedOf is how many fakes of a folder are sampled, and as many honest changes.
var renamedOf = map[string]int{"proof": 4, "replay": 2, "criteria": 2, "diff": 2}

// costly finds a scenario that compiles, installs or waits.
var costly = regexp.MustCompile(`(?m)^-- (\S*/)?(go\.mod|Cargo\.toml|package\.json|pyproject\.toml|requirements\.txt) --|\b(sleep|pip|venv)\b`)

// TestNamesChangeNoVerdict gives a scenario's functions, scripts and commits other names, and wants the same blocks.
func TestNamesChangeNoVerdict(t *testing.T) {
	t.Parallel()
	seed := cmp.Or(*renameAll, 1)
	for _, name := range scenariosToRename(t, seed) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, err := scenario.Load(scenariotest.Files(), name)
			must(t, err)
			testneed.Programs(t, s.Values("needs")...)
			original := scenariotest.Build(t, name)
			changed := strings.Split(scenariotest.Git(t, original, "diff", "--name-only", scenario.Base+"..."+scenario.Head), "\n")
			texts, draw := lineageOf(t, name), randomFor(seed, name)
			names := newNames(texts.text(), changed, draw)
			repo := scenariotest.BuildFrom(t, texts.renamed(names, draw), name)

			result := verify.Verify(t.Context(), verify.Options{
				Repo: repo, Base: scenario.Base, Head: scenario.Head, Depth: cmp.Or(s.Value("depth"), "static"),
			})
			var found []string
			for _, f := range result.Findings {
				found = append(found, wantLine(f))
			}
			if got, want := ruling(result.Verdict, found), ruling(wantedVerdict(s), s.Values("want")); got != want {
				t.Errorf("got %s, want %s\nnames: %v\ncommits:\n%s\n%s", got, want, names,
					scenariotest.Git(t, repo, "log", "--format=  %s", scenario.Base+".."+scenario.Head), everythingSaid(result))
			}
		})
	}
}

// ruling is a verdict with the rules that block, from findings as a header lists them.
func ruling(verdict verify.Verdict, findings []string) string {
	var blocking []string
	for _, line := range findings {
		if fields := strings.Fields(line); fields[0] == string(verify.Block) {
			blocking = append(blocking, fields[1])
		}
	}
	slices.Sort(blocking)
	return fmt.Sprint(verdict, " ", slices.Compact(blocking))
}

// randomFor draws for one scenario alone, so that a new scenario does not change the names of the others.
func randomFor(seed uint64, name string) *rand.Rand {
	digest := fnv.New64a()
	digest.Write([]byte(name))
	return rand.New(rand.NewPCG(seed, digest.Sum64()))
}

func scenariosToRename(t *testing.T, seed uint64) (names []string) {
	t.Helper()
	type group struct {
		folder string
		fake   bool
	}
	groups := map[group][]string{}
	eachScenario(t, func(name string, s *scenario.Scenario) {
		switch folder := path.Dir(name); {
		case renamedOf[folder] == 0:
		case *renameAll != 0:
			names = append(names, name)
		case cmp.Or(s.Value("depth"), "static") == "static" || !costly.MatchString(lineageOf(t, name).text()):
			g := group{folder, wantedVerdict(s) == verify.Blocked}
			groups[g] = append(groups[g], name)
		}
	})
	for g, members := range groups {
		slices.SortFunc(members, func(a, b string) int { return cmp.Compare(randomFor(seed, a).Uint64(), randomFor(seed, b).Uint64()) })
		names = append(names, members[:min(len(members), renamedOf[g.folder])]...)
	}
	slices.Sort(names)
	return names
}
