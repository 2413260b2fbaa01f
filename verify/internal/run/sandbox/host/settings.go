package host

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// settingsFile is a file of the user's that a tool reads.
type settingsFile struct {
	// from lists the places where it may be. The first that exists counts.
	from []string
	// to is the copy's place in the new home. Without one, the tool reads the file where it is.
	to string
	// variable tells the tool where the copy is.
	variable string
	// rewrite makes the copy. Without it, the text stays as it is.
	rewrite func(file settingsFile, source, text string) settings
	// dropped are patterns for the keys that lead installs or builds back to the user's machine.
	dropped []string
	// relative are patterns for the keys whose paths start from the folder above the file's.
	relative []string
}

// settings is the text for the new home, and the credentials in it.
type settings struct {
	text        string
	credentials []string
}

func (f settingsFile) read() settings {
	source := firstExisting(f.from...)
	data, _ := os.ReadFile(source) // The tool could not read it either.
	original := strings.TrimPrefix(string(data), "\uFEFF")
	found := settings{text: original}
	if f.rewrite != nil {
		found = f.rewrite(f, source, original)
	}
	found.credentials = append(found.credentials, credentialsIn(original+"\n"+found.text)...)
	return found
}

var (
	iniEntry = regexp.MustCompile(`^(\s*)["']?(?:--)?([^=:"']*?)["']?\s*(?:[=:]|$)`)
	iniHome  = regexp.MustCompile(`(?m)([=:]\s*["']?|^[ \t]+)~/`)
)

// rewriteINI serves the formats with one key to a line.
func rewriteINI(f settingsFile, _, text string) settings {
	var kept strings.Builder
	droppedAt := -1
	for line := range strings.Lines(text) {
		entry := iniEntry.FindStringSubmatch(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch {
		case droppedAt >= 0 && indent > droppedAt && !strings.Contains(line, "="): // The dropped value goes on.
		case entry != nil && matchesAny(f.dropped, strings.ReplaceAll(strings.ToLower(entry[2]), "_", "-")):
			droppedAt = indent
		default:
			droppedAt = -1
			kept.WriteString(line)
		}
	}
	return settings{text: iniHome.ReplaceAllString(kept.String(), "${1}"+strings.ReplaceAll(userPath("~"), "$", "$$")+"/")}
}

var npmVariable = regexp.MustCompile(`\$\{([^${}?]+)\??\}`)

// rewriteNpmrc fills in the variables that the file names, since commands do not inherit them.
func rewriteNpmrc(f settingsFile, source, text string) settings {
	return rewriteINI(f, source, npmVariable.ReplaceAllStringFunc(text, func(reference string) string {
		return cmp.Or(os.Getenv(npmVariable.FindStringSubmatch(reference)[1]), reference)
	}))
}

// rewriteTOML passes a broken file on as it is, so that the tool names the fault.
func rewriteTOML(f settingsFile, source, text string) settings {
	var top map[string]any
	if toml.Unmarshal([]byte(text), &top) != nil {
		return settings{text: text}
	}
	var found settings
	var visit func(prefix string, table map[string]any)
	visit = func(prefix string, table map[string]any) {
		for key, value := range table {
			if matchesAny(f.dropped, prefix+key) {
				delete(table, key)
				continue
			}
			switch value := value.(type) {
			case map[string]any:
				visit(prefix+key+".", value)
			case string:
				found.credentials = append(found.credentials, credentialsOf(key, value)...)
				if matchesAny(f.relative, prefix+key) && !filepath.IsAbs(value) {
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
