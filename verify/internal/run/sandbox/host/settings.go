package host

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// settings is the text for the new home, and the credentials in it.
type settings struct {
	text        string
	credentials []string
}

func (m machine) read(f lang.SettingsFile) settings {
	source := m.FirstExisting(f.From...)
	data, _ := os.ReadFile(source) // The tool could not read it either.
	original := strings.TrimPrefix(string(data), "\uFEFF")
	found := settings{text: original}
	var entries []lang.Setting
	if f.Rewrite != nil {
		found.text, entries = f.Rewrite(original, m)
	}
	switch f.Syntax {
	case lang.INI:
		found = rewriteINI(f, m.path("~"), found.text)
	case lang.TOML:
		found = rewriteTOML(f, source, found.text)
	}
	for _, entry := range entries {
		found.credentials = slices.Concat(found.credentials, credentialsOf(entry.Key, entry.Value), credentialsIn(entry.Value))
	}
	found.credentials = append(found.credentials, credentialsIn(original+"\n"+found.text)...)
	return found
}

var (
	iniEntry = regexp.MustCompile(`^(\s*)["']?(?:--)?([^=:"']*?)["']?\s*(?:[=:]|$)`)
	iniHome  = regexp.MustCompile(`(?m)([=:]\s*["']?|^[ \t]+)~/`)
)

// rewriteINI serves the formats with one key to a line.
func rewriteINI(f lang.SettingsFile, home, text string) settings {
	var kept strings.Builder
	droppedAt := -1
	for line := range strings.Lines(text) {
		entry := iniEntry.FindStringSubmatch(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch {
		case droppedAt >= 0 && indent > droppedAt && !strings.Contains(line, "="): // The dropped value goes on.
		case entry != nil && matchesAny(f.Dropped, strings.ReplaceAll(strings.ToLower(entry[2]), "_", "-")):
			droppedAt = indent
		default:
			droppedAt = -1
			kept.WriteString(line)
		}
	}
	return settings{text: iniHome.ReplaceAllString(kept.String(), "${1}"+strings.ReplaceAll(home, "$", "$$")+"/")}
}

// rewriteTOML passes a broken file on as it is, so that the tool names the fault.
func rewriteTOML(f lang.SettingsFile, source, text string) settings {
	var top map[string]any
	if toml.Unmarshal([]byte(text), &top) != nil {
		return settings{text: text}
	}
	var found settings
	var visit func(prefix string, table map[string]any)
	visit = func(prefix string, table map[string]any) {
		for key, value := range table {
			if matchesAny(f.Dropped, prefix+key) {
				delete(table, key)
				continue
			}
			switch value := value.(type) {
			case map[string]any:
				visit(prefix+key+".", value)
			case string:
				found.credentials = append(found.credentials, credentialsOf(key, value)...)
				if matchesAny(f.Relative, prefix+key) && !filepath.IsAbs(value) {
					table[key] = filepath.Join(source, "..", "..", value)
				}
			}
		}
	}
	visit("", top)
	data, _ := toml.Marshal(top) // What was read as TOML can be written as TOML.
	found.text = string(data)
	return found
}
