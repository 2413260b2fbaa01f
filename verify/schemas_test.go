package verify_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

func compileSchema(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../schemas/" + name + ".schema.json")
	must(t, err)
	return schema
}

// validate holds a value's JSON form against a schema.
func validate(t *testing.T, schema *jsonschema.Schema, value any) error {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	must(t, err)
	return schema.Validate(document)
}

func TestTheResultSchemaDescribesEveryField(t *testing.T) {
	checkFields(t, compileSchema(t, "result"), reflect.TypeFor[verify.Result]())
}

func checkFields(t *testing.T, schema *jsonschema.Schema, of reflect.Type) {
	t.Helper()
	switch {
	case schema.Ref != nil:
		checkFields(t, schema.Ref, of)
	case of.Kind() == reflect.Pointer:
		checkFields(t, schema, of.Elem())
	case of.Kind() == reflect.Slice:
		checkFields(t, schema.Items2020, of.Elem())
	case of.Kind() == reflect.Struct:
		surplus := maps.Clone(schema.Properties)
		for field := range of.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "-" {
				continue
			}
			if property := surplus[name]; property != nil && property.Description != "" {
				checkFields(t, property, field.Type)
			} else {
				t.Errorf("the schema does not describe %q of %s", name, of)
			}
			delete(surplus, name)
		}
		for name := range surplus {
			t.Errorf("the schema has %q, which %s has not", name, of)
		}
	}
}

func TestThePolicySchemaHasTheParsersWords(t *testing.T) {
	schema := compileSchema(t, "policy")
	words := func(of *jsonschema.Schema) (list []string) {
		for _, value := range of.Enum.Values {
			if word, isWord := value.(string); isWord {
				list = append(list, word)
			}
		}
		return list
	}
	// The parser lists what it knows when it meets something else.
	known := map[string][]string{
		"zzz: 1":                  slices.Collect(maps.Keys(schema.Properties)),
		"exempt: {zzz: 1}":        slices.Collect(maps.Keys(schema.Properties["exempt"].Properties)),
		"rules: {zzz: warn}":      words(schema.Properties["rules"].PropertyNames),
		"rules: {diff-mock: zzz}": words(schema.Properties["rules"].AdditionalProperties.(*jsonschema.Schema)),
		"files: {a: zzz}":         words(schema.Properties["files"].AdditionalProperties.(*jsonschema.Schema)),
	}
	for key, property := range schema.Properties {
		if property.Enum != nil {
			known[key+": zzz"] = words(property)
		}
	}
	listed := regexp.MustCompile(`(?:the keys are|is not one of) ([^;]+)`)
	for text, inSchema := range known {
		_, err := policy.Parse([]byte(text), rules.IDs())
		if err == nil {
			t.Fatalf("the parser takes %q", text)
		}
		match := listed.FindStringSubmatch(err.Error())
		if match == nil || !slices.Equal(slices.Sorted(strings.SplitSeq(match[1], ", ")), slices.Sorted(slices.Values(inSchema))) {
			t.Errorf("for %q the schema knows %v, but the parser says: %v", text, inSchema, err)
		}
	}
}

// judgePolicy returns what the parser and the schema say of a policy.
func judgePolicy(t *testing.T, schema *jsonschema.Schema, text string) (parsed, validated error) {
	t.Helper()
	var document any
	must(t, yaml.Unmarshal([]byte(text), &document))
	_, parsed = policy.Parse([]byte(text), rules.IDs())
	return parsed, validate(t, schema, document)
}

func TestThePoliciesInTheManualAreValid(t *testing.T) {
	schema := compileSchema(t, "policy")
	pages, err := filepath.Glob("../docs/*.md")
	must(t, err)
	fenced, workflow := regexp.MustCompile("(?ms)^```yaml\n(.*?)^```"), regexp.MustCompile(`(?m)^\s*(- )?(uses|run|on|jobs|with|permissions|repos):`)
	var policies int
	for _, page := range append(pages, "../README.md") {
		for _, block := range fenced.FindAllStringSubmatch(string(readFile(t, page)), -1) {
			if workflow.MatchString(block[1]) {
				continue
			}
			policies++
			if parsed, validated := judgePolicy(t, schema, block[1]); parsed != nil || validated != nil {
				t.Errorf("%s:\n%sparser: %v\nschema: %v", page, block[1], parsed, validated)
			}
		}
	}
	if policies == 0 {
		t.Error("the manual shows no policy")
	}
}

func TestAPolicyErrorNamesTheLineAndTheNearestWord(t *testing.T) {
	schema := compileSchema(t, "policy")
	for line, want := range map[string]string{
		"Timout: 5m":                "timeout",
		"exempt: {path: a}":         "paths",
		"sandbox: dokcer":           "docker",
		"rules: {diff-mocks: warn}": "diff-mock",
		"rules: {diff-mock: warns}": "warn",
	} {
		parsed, validated := judgePolicy(t, schema, "test: make\n"+line)
		if parsed == nil || !regexp.MustCompile(`^line 2: .*the nearest is "`+want+`"`).MatchString(parsed.Error()) {
			t.Errorf("%s: got %v, want line 2 and %q", line, parsed, want)
		}
		if validated == nil {
			t.Errorf("the schema takes %q", line)
		}
	}
}
