package probe

import (
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

func FuzzRead(f *testing.F) {
	kinds := []string{"events", "go-binary", "go-out", "cargo-out"}
	f.Add(uint8(0), true, `{"runner":"pytest","event":"start","suite":"/w/a.py","name":"a"}`+"\n"+
		`{"runner":"pytest","event":"passed","suite":"/w/a.py","name":"a"}`+"\n"+`{"runner":"jest","event":"broken","detail":"b"}`+"\n"+`{"run`)
	f.Add(uint8(1), false, "example.com/a\n\x16=== RUN   TestA\n\x16--- PASS: TestA (0.00s)\n\x16=== RUN   TestB\npanic: b\n")
	f.Add(uint8(2), false, "# example.com/a\n./a.go:1:2: undefined: b\nFAIL\texample.com/a [build failed]\n")
	f.Add(uint8(3), true, "     Running unittests src/lib.rs (target/a-1)\nrunning 1 test\ntest a::b ... ok\ntest result: ok. 1 passed; 0 failed\n")
	f.Fuzz(func(t *testing.T, kind uint8, passed bool, text string) {
		report, _ := fuzztest.Read(t, text, func(text string) (testresult.Report, error) {
			files := []sandbox.File{{Path: rootFile, Data: []byte("/w\n")}, {Path: "1." + kinds[int(kind)%len(kinds)], Data: []byte(text)}}
			if !passed {
				files = append(files, sandbox.File{Path: "1.go-failed"})
			}
			return read(all.Languages, files, passed), nil
		})
		for _, test := range report.Tests {
			if test.Status == "" || !slices.Contains(report.Runners, test.Runner) || strings.HasPrefix(test.Suite, "/w/") {
				t.Errorf("got %+v in %+v", test, report)
			}
		}
	})
}
