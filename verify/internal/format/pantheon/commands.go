package pantheon

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var rollback = markdown.Vocabulary{"rollback", "roll back"}

// scripts reads a field's first code span or, if it has none, the blocks and bullets below it.
func scripts(node *markdown.Node) []field {
	if node.Kind == markdown.Code {
		return []field{{node.Text, node.Line}}
	}
	if rollback.In(node.Label) || nothing.Starts(node.Value) {
		return nil
	}
	for _, span := range markdown.Spans(node.Value) {
		switch {
		case span.Code && nothing.Is(span.Text), !span.Code && rollback.In(span.Text):
			return nil
		case span.Code:
			return []field{{span.Text, node.Line}}
		}
	}
	if node.Value != "" && len(node.Children) == 0 && (markdown.Vocabulary{"verification command"}).Is(node.Label) {
		return []field{{node.Value, node.Line}}
	}
	var found []field
	for _, child := range node.Children {
		if child.Bold || child.Kind != markdown.Code && rollback.In(child.Text) {
			break
		}
		found = append(found, scripts(child)...)
	}
	return found
}

var (
	powershell = regexp.MustCompile(`(?im)(^|[;&|("]\s*)powershell(?:\.exe)?(\s+-)`)
	quotedCall = regexp.MustCompile(`(?i)^(pwsh\s[^"]*-c(?:ommand)?\s+)"([^"]*)"$`)
)

// portable calls PowerShell by the name that it has on every system, and keeps bash from expanding its variables.
func portable(script string) string {
	script = powershell.ReplaceAllString(strings.TrimSpace(script), "${1}pwsh$2")
	if m := quotedCall.FindStringSubmatch(script); m != nil && strings.Contains(m[2], "$") && !strings.Contains(m[2], `\$`) {
		return m[1] + `"` + strings.ReplaceAll(m[2], "$", `\$`) + `"`
	}
	return script
}

// sensors are the commands that the head enables, and those that only the base does: a run cannot switch off its own.
func (p *phase) sensors() []claims.Command {
	before, _ := p.In(p.MergeBase).Bytes(configPath)
	enabled, _ := parseSensors(before) // The change may be what mends the file.
	now, _ := format.Parse(p.head, configPath, parseSensors)
	maps.Copy(enabled, now)
	var commands []claims.Command
	for _, sensor := range slices.Sorted(maps.Keys(enabled)) {
		commands = append(commands, claims.Command{Script: portable(enabled[sensor]), Place: claims.Place{Path: configPath}})
	}
	return commands
}

func parseSensors(data []byte) (map[string]string, error) {
	enabled := map[string]string{}
	if len(data) == 0 {
		return enabled, nil
	}
	var config struct {
		Sensors map[string]struct {
			Command string `json:"command"`
			Enabled bool   `json:"enabled"`
		} `json:"sensors"`
	}
	err := json.Unmarshal([]byte(markdown.Text(data)), &config)
	for sensor, setting := range config.Sensors {
		if setting.Enabled && strings.TrimSpace(setting.Command) != "" {
			enabled[sensor] = setting.Command
		}
	}
	return enabled, err
}
