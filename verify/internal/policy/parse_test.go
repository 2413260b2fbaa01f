package policy_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/verify/internal/policy"
)

var ruleIDs = []string{"diff-mock", "plan-seal"}

const whole = `# 정책
setup: npm ci
test: |
  npm run build
  npm test
image: node:22
sandbox: docker
env: [API_KEY, MODE=test]
depth: replay
timeout: 90s
jobs: 3
plans: ["docs/plans/*.md"]
evidence: optional
exempt:
  paths: [examples]
files:
  "site/**": docs
  "site/*.js": source
rules:
  diff-mock: block
  plan-seal: off
`

func TestEveryKeyIsReadHoweverTheFileIsSaved(t *testing.T) {
	want := policy.Default()
	want.Setup, want.Test, want.Image, want.Sandbox = []string{"npm ci"}, "npm run build\nnpm test", "node:22", "docker"
	want.Env, want.Depth, want.Timeout = []string{"API_KEY", "MODE=test"}, "replay", 90*time.Second
	want.Plans, want.Evidence, want.ExemptPaths = []string{"docs/plans/*.md"}, policy.NoEvidence, []string{"examples"}
	want.Jobs = 3
	want.Files = []policy.ClassGlob{{Glob: "site/**", Class: policy.Docs}, {Glob: "site/*.js", Class: policy.Source}}
	want.Rules = map[string]policy.Level{"diff-mock": policy.Block, "plan-seal": policy.Off}

	for name, text := range map[string]string{
		"clean":       whole,
		"CRLF":        strings.ReplaceAll(whole, "\n", "\r\n"),
		"BOM":         "\ufeff" + whole,
		"letter case": strings.NewReplacer("sandbox: docker", "Sandbox: Docker", "block", "BLOCK").Replace(whole),
		"env mapping": strings.Replace(whole, "[API_KEY, MODE=test]", "\n  API_KEY:\n  MODE: test", 1),
		"blank lines": "\n\n---\n" + whole + "\n\n",
	} {
		if got, err := policy.Parse([]byte(text), ruleIDs); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v\nwant %+v", name, got, err, want)
		}
	}
}

func TestNoSetupDiffersFromSetupLeftOut(t *testing.T) {
	for text, wantNil := range map[string]bool{"": true, "# nothing": true, "setup:": true, "setup: []": false} {
		got, err := policy.Parse([]byte(text), ruleIDs)
		if err != nil || (got.Setup == nil) != wantNil || len(got.Setup) > 0 {
			t.Errorf("%q: got %#v, %v", text, got.Setup, err)
		}
	}
}

func TestErrorsNameTheLineAndTheValue(t *testing.T) {
	for text, want := range map[string]string{
		"test: x\ntset: y":                      `line 2: unknown key "tset"`,
		"exempt:\n  path: x":                    `line 2: unknown key "path"`,
		"test: x\ntest: y":                      `line 2: "test" is already set on line 1`,
		"sandbox: vm":                           `line 1: "vm" is not one of host, docker`,
		"timeout: 10":                           `line 1: "10" has no unit`,
		"jobs: 0":                               `line 1: "0" is not a whole number from 1 to 32`,
		"jobs: 33":                              `line 1: "33" is not a whole number`,
		"jobs: auto":                            `line 1: "auto" is not a whole number`,
		"timeout: -1m":                          `line 1: "-1m" is not a time`,
		"rules:\n  diff-mock: loud":             `line 2: "loud" is not one of`,
		"rules:\n  nothing: warn":               `line 2: "nothing" is not`,
		"files:\n  '[': docs":                   `line 2: "[" is not a valid glob`,
		"env:\n  - A\n  - 1 B":                  `line 3: "1 B" is neither NAME nor NAME=value`,
		"test: [a, b]":                          `line 1: expected one value`,
		"- test":                                `line 1: expected lines of the form`,
		"test: a\n\tb: c":                       `line 2 is indented with a tab`,
		"```yaml\ntest: a\n```":                 `remove the Markdown fence on line 1`,
		"test: a\ndepth:\u00a0static\nimage: b": `line 2 has a no-break space`,
		"test: a\n---\nsandbox: docker":         `line 2: a second document`,
		strings.Repeat("#", policy.MaxSize+1):   "larger than the limit",
	} {
		if _, err := policy.Parse([]byte(text), ruleIDs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}
