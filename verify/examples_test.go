package verify_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

const examplesPath = "examples.json"

// updating lets one scenario at a time rewrite the examples and the manual.
var updating sync.Mutex

// varying is what differs between two runs of a scenario: commit ids and times.
var varying = regexp.MustCompile(`\b[0-9a-f]{7,}\b|\b\d+\.\d+m?s\b`)

func TestEveryRuleHasAnExample(t *testing.T) {
	wants := map[string][]string{}
	eachScenario(t, func(name string, s *scenario.Scenario) { wants[name] = s.Values("want") })
	examples := storedExamples(t)
	for _, rule := range verify.Rules() {
		atItsLevel := func(want string) bool { return strings.HasPrefix(want+" ", fmt.Sprintf("%s %s ", rule.Level, rule.ID)) }
		if !slices.ContainsFunc(wants[rule.Example.Scenario], atItsLevel) {
			t.Errorf(`%s needs %q: {"scenario": NAME}, with a scenario that wants the rule at its own level`, examplesPath, rule.ID)
		}
		delete(examples, rule.ID)
	}
	for id := range examples {
		t.Errorf("%s holds %s, which is no rule", examplesPath, id)
	}
}

// checkExamples holds the examples that are taken from a scenario against its result.
func checkExamples(t *testing.T, name string, s *scenario.Scenario, result verify.Result) {
	t.Helper()
	for _, rule := range verify.Rules() {
		i := slices.IndexFunc(result.Findings, func(f verify.Finding) bool { return f.Rule == rule.ID })
		if rule.Example.Scenario != name || i < 0 {
			continue
		}
		got := verify.Example{Scenario: name, Story: s.Story(), Finding: placed(result.Findings[i])}
		switch {
		case steady(got) == steady(rule.Example):
		case *update:
			storeExample(t, rule.ID, got)
		default:
			t.Errorf("the example of %s is\n%+v\nbut the scenario gives\n%+v\nrun: go test ./verify -run 'TestScenarios/%s$' -update", rule.ID, rule.Example, got, name)
		}
	}
}

func steady(example verify.Example) verify.Example {
	example.Finding = varying.ReplaceAllString(example.Finding, "")
	return example
}

func placed(f verify.Finding) string {
	switch {
	case f.Path == "":
		return f.Message
	case f.Line == 0:
		return f.Path + ": " + f.Message
	}
	return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
}

// storedExamples reads the file, which after an update is newer than the embedded copy.
func storedExamples(t *testing.T) (examples map[string]verify.Example) {
	t.Helper()
	must(t, json.Unmarshal(readFile(t, examplesPath), &examples))
	return examples
}

func storeExample(t *testing.T, id string, example verify.Example) {
	t.Helper()
	updating.Lock()
	defer updating.Unlock()
	examples := storedExamples(t)
	examples[id] = example
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	must(t, encoder.Encode(examples))
	must(t, os.WriteFile(examplesPath, data.Bytes(), 0o644))
	must(t, os.WriteFile(rulesPath, []byte(rulesPage(examples)), 0o644))
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}
