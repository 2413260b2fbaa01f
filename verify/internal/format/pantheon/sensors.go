package pantheon

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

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
