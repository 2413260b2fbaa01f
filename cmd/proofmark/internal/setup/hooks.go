package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/hook"
	"github.com/proofmark/proofmark/internal/hookfile"
)

// agent is where one coding agent keeps its hooks, and how it spells one.
type agent struct {
	file, event string
	entry       string
	// versioned says that its file states the version of its form.
	versioned bool
	// then is what a person must still do.
	then string
}

func nested(timeout int64) string {
	return fmt.Sprintf(`{"hooks":[{"type":"command","command":%q,"timeout":%d}]}`, hookfile.Command, timeout)
}

var (
	seconds = int64(hook.Timeout.Seconds())
	agents  = map[string]agent{
		"claude": {file: hookfile.Claude, event: "Stop", entry: nested(seconds)},
		"codex":  {file: hookfile.Codex, event: "Stop", entry: nested(seconds), then: "Trust the hook in Codex, which runs none until then."},
		"gemini": {file: hookfile.Gemini, event: "AfterAgent", entry: nested(hook.Timeout.Milliseconds()), then: "Trust the hook when Gemini CLI asks."},
		"copilot": {
			file: hookfile.Copilot, event: "agentStop", versioned: true,
			entry: fmt.Sprintf(`{"type":"command","bash":%q,"powershell":%[1]q,"timeoutSec":%d}`, hookfile.Command, seconds),
			then:  "For Copilot's cloud agent, install proofmark in its set-up steps.",
		},
		"cursor": {file: hookfile.Cursor, event: "stop", versioned: true, entry: fmt.Sprintf(`{"command":%q,"timeout":%d}`, hookfile.Command, seconds)},
	}
)

// Agents are those whose hook can be installed.
func Agents() []string { return slices.Sorted(maps.Keys(agents)) }

func (s Setup) hook(a agent) edit {
	f := s.tree.read(a.file)
	if f.fault != nil {
		return edit{file: f, left: f.fault.Error()}
	}
	text, err := a.mergedInto(f.plain())
	if err != nil {
		return edit{file: f, left: fmt.Sprintf("%v; mend that, or add this to hooks.%s yourself: %s", err, a.event, a.entry)}
	}
	if text == f.plain() {
		return edit{file: f}
	}
	if strings.Contains(f.text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if strings.HasPrefix(f.text, "\uFEFF") {
		text = "\uFEFF" + text
	}
	return edit{file: f, added: a.entry + "\n", merged: text}
}

var firstIndent = regexp.MustCompile(`\n[ \t]+`)

// mergedInto adds the hook to some settings, and keeps every other byte of them, comments too.
func (a agent) mergedInto(settings string) (string, error) {
	if strings.TrimSpace(settings) == "" {
		settings = map[bool]string{false: "{\n}\n", true: "{\n  \"version\": 1\n}\n"}[a.versioned]
	}
	top, err := hujson.Parse([]byte(settings))
	if err != nil {
		return "", fmt.Errorf("it is no JSON: %w", err)
	}
	unit := cmp.Or(strings.TrimLeft(firstIndent.FindString(settings), "\n"), "  ")
	hooks, list := top.Find("/hooks"), top.Find("/hooks/"+a.event)
	switch {
	case list != nil && strings.Contains(list.String(), hookfile.Command):
		return settings, nil
	case list != nil:
		err = appendTo(list, "", a.entry, unit, 3)
	case hooks != nil:
		err = appendTo(hooks, a.event, "["+a.entry+"]", unit, 2)
	default:
		err = appendTo(&top, "hooks", fmt.Sprintf(`{%q:[%s]}`, a.event, a.entry), unit, 1)
	}
	return top.String(), err
}

// appendTo adds a member to an object or, with no name, an element to an array, at a depth of indentation.
func appendTo(parent *hujson.Value, name, compact, unit string, depth int) error {
	indent := strings.Repeat(unit, depth)
	var text bytes.Buffer
	if err := json.Indent(&text, []byte(compact), indent, unit); err != nil {
		return err
	}
	value, err := hujson.Parse(text.Bytes())
	// What stood after the last member, such as its comment, stays on that member's line.
	moveUp := func(after *hujson.Extra) hujson.Extra {
		before := strings.TrimRight(string(*after), " \t\n") + "\n" + indent
		*after = hujson.Extra("\n" + indent[len(unit):])
		return hujson.Extra(before)
	}
	object, isObject := parent.Value.(*hujson.Object)
	array, isArray := parent.Value.(*hujson.Array)
	switch {
	case isObject && name != "":
		value.BeforeExtra = hujson.Extra(" ")
		object.Members = append(object.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: moveUp(&object.AfterExtra), Value: hujson.String(name)}, Value: value})
	case isArray && name == "":
		value.BeforeExtra = moveUp(&array.AfterExtra)
		array.Elements = append(array.Elements, value)
	default:
		return errors.New("its hooks are not in the usual form")
	}
	return err
}
