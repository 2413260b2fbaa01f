package shell

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
)

func FuzzWatched(f *testing.F) {
	f.Add("go test ./... 2>&1 | head -5 || true\nA=1 timeout 5 ./app & wait $!")
	f.Add("if ! [[ -f a ]]; then echo \"$(cat `ls`)\"; exit 1; fi; for a in $(b); do c <(d); done")
	f.Add("f() { make test; }; f && sh -c \"npm test | tail\"; bash -ec 'a; b' <<E\n$(c)\nE\ncase a in b) (c);; esac")
	f.Add("cd \"$HOME\"/a\\ b && A=/a:/b sh -c 'ls /a' `cat ~/a` \"C:\\a\\b\" >/a/$b <<E\n/a/b\nE")
	f.Add("echo `ls \\`ls /a/b\\` '/a\\\\b' \\$HOME/a` $'/a\\n' /a\\\n/b ${A:-/a/b} <<-E\n\t/a $HOME/b\n\tE\n[[ -f /a ]]")
	f.Fuzz(func(t *testing.T, text string) {
		script, err := fuzztest.Read(t, text, Parse)
		if err != nil {
			return
		}
		script, err = script.Redirected(func(p Path) (start, target string) { return p.Text, "/checkout" })
		if err != nil {
			t.Fatal(err)
		}
		watched, _ := script.Watched("log", nil)
		if _, err := parse(watched); err != nil {
			t.Errorf("%q is watched as %q: %v", text, strings.ReplaceAll(watched, prelude, "PRELUDE "), err)
		}
		for _, exit := range script.Exits("0 1\n1 0\n" + text) {
			if !strings.Contains(script.Text, exit.Text) {
				t.Errorf("%q is no call of the script", exit.Text)
			}
		}
	})
}
