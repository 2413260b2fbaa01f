package criterion

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// ticks lets the tables write a code span between two ´.
func ticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

var runnable = map[string]string{
	`´go test ./...´ exits 0.`:                                 `exits with 0`,
	`´go test ./...´ → exit 0`:                                 `exits with 0`,
	`´$ make check´ should still pass`:                         `exits with 0`,
	`Running ´pytest´ from the repo root succeeds`:             `exits with 0`,
	`The flag is documented: ´grep -q loud README´ exits 0`:    `exits with 0`,
	`´cd web && npm test´ is green (regression guard).`:        `exits with 0`,
	`´node --check a.js´ exit 0 — passed`:                      `exits with 0`,
	`´npm test´ exits 0 with 5 passing tests and none failing`: `exits with 0`,
	`´./app x´ exits with status 2`:                            `exits with 2`,
	`´./app x´ returns exit code ´2´`:                          `exits with 2`,
	`´./app x´ fails with exit code 3`:                         `exits with 3`,
	`´./app x´ exits non-zero`:                                 `exits with an error`,
	`´./app x´ fails`:                                          `exits with an error`,
	`´./app x´ exits 2 and prints ´bad´ on stderr`:             `exits with 2 and prints "bad" on stderr`,
	`´./app x´ exits 2 with ´bad´ on stderr and no stdout`:     `exits with 2 and prints "bad" on stderr and prints nothing on stdout`,
	`´./app x´ prints ´a´, ´b´ and ´c´`:                        `prints "a" and prints "b" and prints "c"`,
	`´./app x´ prints "a b"`:                                   `prints "a b"`,
	`´./app x´ prints exactly ´a´`:                             `prints the line "a"`,
	`´./app x´ output contains ´a´`:                            `prints "a"`,
	`´./app x´ no longer prints ´a´`:                           `does not print "a"`,
	`´./app help´ prints ´go test´ and exits 0`:                `exits with 0 and prints "go test"`,
	`´sh e2e.sh´ exits 0 and its last line is ´ok´`:            `exits with 0 and prints "ok" in its last line`,
	`´gofmt -l .´ prints nothing`:                              `prints nothing`,
	`´grep -rn old src´ finds no matches`:                      `prints nothing on stdout`,
	`´grep -rn old src´ exits 1 (no matches)`:                  `exits with 1`,
	`´grep -c 'run FILE' README´ prints ´1´`:                   `prints the count 1`,
	`´grep -c -e --old README´ returns 0`:                      `prints the count 0`,
	`´grep -c x README´ ≥ 2`:                                   `prints a count of at least 2`,
	`´./app x | wc -l´ prints ´2´`:                             `prints the count 2`,
	`´go vet ./...´ and ´go test ./...´ both exit 0`:           `exits with 0; exits with 0`,
	`´./app a´ prints ´x´ and ´./app b´ exits 1`:               `prints "x"; exits with 1`,
	`´grep -c a f´ == 1; ´grep -c b f´ == 0`:                   `prints the count 1; prints the count 0`,
	`´go test .´ passes and covers the empty case`:             `exits with 0, in part`,
	`´./app x´ exits 0 and prints ´took <n> ms´`:               `exits with 0, in part`,
	`´./app x´ 실행 시 ´top-10´을 출력한다`:                            `prints "top-10"`,
	`´python3 -m unittest´이 종료 코드 0으로 끝난다`:                     `exits with 0`,
	`´npm test´가 통과한다`:                                         `exits with 0`,
	`´gofmt -l .´ 출력 없음`:                                       `prints nothing`,
	`运行 ´./app x´ 输出 ´你好´，退出码为 0。`:                             `exits with 0 and prints "你好"`,
	`´go test ./...´ 全部通过`:                                     `exits with 0`,
	`´./app x´ 不输出 ´a´`:                                        `does not print "a"`,
}

var attested = []string{
	``, `Zero is printed without a sign`, `´go test ./...´`, `´unclosed exits 0`, `"make test" passes`,
	`´slugify("x")´ raises ´ValueError´`, `´slugify("x")´ prints ´x´`, `´--help´ prints ´usage´`, `´src/a.js´ exists`,
	`´test/a.test.js´ passes`, `´TestParse´ passes`, `´main.go´ has no output`, `´run´ exits 2`, `´node --check´ exits 0`,
	`´grep -c x´ == 1`, `´./app FILE´ exits 0`, `´./app <path> x´ exits 0`, `´./app [options]´ exits 0`, `´./app …´ exits 0`,
	`´./app $TOKEN´ exits 0`, `´./app x´ prints ´ok: N entries´`, `´./app x´ prints the total`, `´./app 1 2´ returns 3`,
	`With the server running, ´./app ping´ exits 0`, `Before the fix: ´./app x´ exits 1`, `´./app x´ exits 1 before the fix`,
	`´./app x´ exits 0 (after step 2)`, `´npm test´ passes in ´web/´`, `In web/: ´npm test´ passes`, `´./app x´ exits 1 or 2`,
	`´./app x´ exits 0 and exits 1 when the file is bad`, `´./app x´ exits 0 for good input`, `´go test ./...´ fails`,
	`´go build ./...´ exits 1`, `´go test .´ prints ´FAIL´`, `´./app x´ prints 3 lines`, `´./app x´ does not exit 0`,
	`´git diff --stat´ prints nothing`, `´curl localhost:8080´ prints ´ok´`, `´npm start´ prints ´listening´`,
	`´docker build .´ succeeds`, `´./app x´ exits 999`, `服务启动之后 ´./app x´ 输出 ´a´`,
	`´./app x´ prints ` + strings.Repeat(`´a´, `, longest) + `´b´`,
}

func TestParseReadsPlainExpectations(t *testing.T) {
	t.Parallel()
	for text, want := range runnable {
		check, ok := Parse(ticks(text))
		var each []string
		for _, one := range check.All() {
			each = append(each, one.Expectation())
		}
		got := strings.Join(each, "; ")
		if check.Partial {
			got += ", in part"
		}
		if !ok || got != want {
			t.Errorf("%s\n got %s (%t)\nwant %s", text, got, ok, want)
		}
	}
}

func TestParseLeavesTheRestAttested(t *testing.T) {
	t.Parallel()
	for _, text := range attested {
		if check, ok := Parse(ticks(text)); ok {
			t.Errorf("%s\nwould run %q to see that it %s", text, check.Script.Text, check.Expectation())
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range runnable {
		f.Add(ticks(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		checks, _ := fuzztest.Read(t, text, func(text string) ([]Check, error) {
			if parsed, ok := Parse(text); ok {
				return parsed.All(), nil
			}
			return nil, nil
		})
		for _, check := range checks {
			if check.Expectation() == "" || !strings.Contains(strings.ReplaceAll(text, "\r\n", "\n"), check.Script.Text) {
				t.Errorf("would run %q to see that it %q", check.Script.Text, check.Expectation())
			}
			check.UnmetBy(sandbox.Outcome{Output: text, Stdout: text}, testresult.Report{})
		}
	})
}
