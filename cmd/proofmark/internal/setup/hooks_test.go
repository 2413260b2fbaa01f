package setup

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/proofmark/proofmark/internal/hookfile"
)

func TestEachAgentGetsItsOwnForm(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"claude":  `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"proofmark hook","timeout":600}]}]}}`,
		"codex":   `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"proofmark hook","timeout":600}]}]}}`,
		"gemini":  `{"hooks":{"AfterAgent":[{"hooks":[{"type":"command","command":"proofmark hook","timeout":600000}]}]}}`,
		"copilot": `{"version":1,"hooks":{"agentStop":[{"type":"command","bash":"proofmark hook","powershell":"proofmark hook","timeoutSec":600}]}}`,
		"cursor":  `{"version":1,"hooks":{"stop":[{"command":"proofmark hook","timeout":600}]}}`,
	} {
		text, err := agents[name].mergedInto("")
		must(t, err)
		got, err := json.Marshal(json.RawMessage(text))
		if err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", name, text, err)
		}
	}
}

// isWithin says that a text has all the characters of another, in their order.
func isWithin(part, whole string) bool {
	for _, r := range strings.Join(strings.Fields(part), "") {
		var found bool
		if _, whole, found = strings.Cut(whole, string(r)); !found {
			return false
		}
	}
	return true
}

func TestMergingLosesNothing(t *testing.T) {
	t.Parallel()
	for _, before := range []string{
		`{}`,
		`{"z":1e400,"a":"\u00e9 <b>","hooks":{}}`,
		"{\n\t\"hooks\": {\"PreToolUse\": [1]}\n}\n",
		`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"make fmt"}]}]},"model":"x"}`,
		"// mine\n{\n  \"theme\": \"dark\" // not light\n}\n",
		"{\"hooks\": {\"Stop\": [ /* none yet */ ],},}",
	} {
		after, err := agents["claude"].mergedInto(before)
		must(t, err)
		again, err := agents["claude"].mergedInto(after)
		must(t, err)
		parsed, err := hujson.Parse([]byte(after))
		must(t, err)
		hasHook := strings.Count(parsed.Find("/hooks/Stop").String(), hookfile.Command) == 1
		if !hasHook || again != after || !isWithin(strings.ReplaceAll(before, ",", ""), after) || json.Valid([]byte(before)) && !json.Valid([]byte(after)) {
			t.Errorf("%s became\n%s\nand then\n%s", before, after, again)
		}
	}
}

func TestMergingKeepsTheIndentation(t *testing.T) {
	t.Parallel()
	after, err := agents["cursor"].mergedInto("{\n\t\"version\": 1\n}\n")
	must(t, err)
	if !strings.Contains(after, "\n\t\"hooks\": {\n\t\t\"stop\"") || strings.Contains(after, "  ") {
		t.Errorf("got %s", after)
	}
}

func TestOddSettingsAreLeft(t *testing.T) {
	t.Parallel()
	for _, before := range []string{`{"hooks": `, `[]`, `{"hooks": []}`, `{"hooks": {"Stop": "make"}}`} {
		if after, err := agents["claude"].mergedInto(before); err == nil {
			t.Errorf("%s became %s", before, after)
		}
	}
}
