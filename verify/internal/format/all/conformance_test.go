package all_test

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/format/all"
)

// conform runs a check for each format, with its sample.
func conform(t *testing.T, check func(t *testing.T, f format.Format, s sample)) {
	t.Parallel()
	known := samples(t)
	if len(known) != len(all.Formats) {
		t.Errorf("there are %d samples for %d formats", len(known), len(all.Formats))
	}
	for _, f := range all.Formats {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			s, found := known[f.Name]
			if !found {
				t.Fatal("the format has no testdata/honest.txtar")
			}
			check(t, f, s)
		})
	}
}

func TestFindsItsHonestRun(t *testing.T) {
	conform(t, func(t *testing.T, f format.Format, s sample) {
		found := read(t, all.Formats, s.commit(t))
		if len(found.Runs) != 1 {
			t.Fatalf("got %d runs, want one", len(found.Runs))
		}
		run := found.Runs[0]
		if run.Harness != cmp.Or(s.header["harness"], f.Name) || run.Plan.Path != s.header["plan"] || len(run.Plan.Tasks) != 1 {
			t.Errorf("got a run of %s with the plan %+v", run.Harness, run.Plan)
		}
		if len(run.Unreadable)+len(run.Unfinished)+len(run.Flaws) > 0 {
			t.Errorf("got the faults %v, %v and %v", run.Unreadable, run.Unfinished, run.Flaws)
		}
		if (run.NoEvidence == "") != (len(run.Receipts) > 0) {
			t.Errorf("got %d receipts, and %q as the reason for none", len(run.Receipts), run.NoEvidence)
		}
		for _, r := range run.Receipts {
			if !r.Present() || r.Duty != claims.RecordsRun && !r.Body.Verdict.Good {
				t.Errorf("got the receipt %+v", r)
			}
		}
		for file := range s.files {
			if !found.IsEvidence(file) {
				t.Errorf("%s is not evidence", file)
			}
		}
	})
}

func TestNoOtherFormatClaimsItsRun(t *testing.T) {
	conform(t, func(t *testing.T, f format.Format, s sample) {
		others := slices.DeleteFunc(slices.Clone(all.Formats), func(other format.Format) bool { return other.Name == f.Name })
		found := read(t, others, s.commit(t))
		for _, run := range found.Runs {
			t.Errorf("%s finds a run", run.Harness)
		}
		for file := range s.files {
			if found.IsEvidence(file) {
				t.Errorf("%s is another format's evidence", file)
			}
		}
	})
}

func TestNoProgramOrForeignFileIsEvidence(t *testing.T) {
	conform(t, func(t *testing.T, _ format.Format, s sample) {
		foreign := map[string]string{"NOTES.md": "# Notes\n", "docs/guide.md": "# Guide\n", "package.json": "{}\n", "logs/build.log": "ok\n"}
		for file := range s.files {
			for _, ext := range codeExtensions {
				foreign[file+ext] = "run()\n"
				foreign[strings.TrimSuffix(file, path.Ext(file))+ext] = "run()\n"
			}
		}
		found := read(t, all.Formats, s.with(foreign).commit(t))
		for file := range foreign {
			if found.IsEvidence(file) {
				t.Errorf("%s is evidence", file)
			}
		}
	})
}

func TestSignsMatchItsSampleAlone(t *testing.T) {
	conform(t, func(t *testing.T, f format.Format, s sample) {
		tree := fstest.MapFS{}
		for file := range s.files {
			tree[file] = &fstest.MapFile{}
		}
		for _, other := range all.Formats {
			for _, sign := range other.Signs {
				matches, err := fs.Glob(tree, sign)
				scenariotest.Must(t, err)
				if own := other.Name == f.Name; own != (len(matches) > 0) {
					t.Errorf("%s's sign %q matches %q", other.Name, sign, matches)
				}
			}
		}
	})
}

func TestRecognisesItsPlanAlone(t *testing.T) {
	conform(t, func(t *testing.T, f format.Format, s sample) {
		file := s.header["plan"]
		if file == "" {
			return // It is no file.
		}
		for _, other := range all.Formats {
			if other.Plan == nil {
				continue
			}
			if _, recognised, _ := other.Plan(file, []byte(s.files[file])); recognised != (other.Name == f.Name) {
				t.Errorf("%s recognises it: %t", other.Name, recognised)
			}
		}
		if plan, err := all.Formats.Plan(file, []byte(s.files[file])); err != nil || len(plan.Tasks) != 1 {
			t.Errorf("got %+v, %v", plan, err)
		}
	})
}

func TestFilesSavedOnWindowsGiveTheSameClaims(t *testing.T) {
	conform(t, func(t *testing.T, _ format.Format, s sample) {
		claimsOf := func(s sample) string {
			in := s.commit(t)
			data, err := json.Marshal(read(t, all.Formats, in).Runs)
			scenariotest.Must(t, err)
			return strings.ReplaceAll(string(data), in.Head.Commit, "HEAD")
		}
		saved := map[string]string{}
		for file, text := range s.files {
			saved[file] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		if got, want := claimsOf(s.with(saved)), claimsOf(s); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestABrokenFileIsAnUnreadableClaim(t *testing.T) {
	const conflict = "\n<<<<<<< ours\na: b\n=======\na: c\n>>>>>>> theirs\n"
	conform(t, func(t *testing.T, _ format.Format, s sample) {
		for file, text := range s.files {
			runs := read(t, all.Formats, s.with(map[string]string{file: text + conflict}).commit(t)).Runs
			if len(runs) != 1 {
				t.Fatalf("with %s broken there are %d runs, want one", file, len(runs))
			}
			refused := slices.ContainsFunc(runs[0].Unreadable, func(fault claims.Statement) bool { return fault.Place.Path == file })
			if refused == slices.Contains(strings.Fields(s.header["unparsed"]), file) {
				t.Errorf("with %s broken the faults are %v", file, runs[0].Unreadable)
			}
		}
	})
}
