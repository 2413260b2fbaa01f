package lang

import (
	"regexp"
	"strings"
)

// Toolchain is what a project needs when its policy says nothing.
type Toolchain struct {
	// Name is empty when no manifest is known.
	Name  string
	Image string
	Setup []string
	// Suite runs every test, and is empty when there is nothing to suggest one.
	Suite string
	// Guessed says that Suite is the toolchain's habit rather than the project's own target or script.
	Guessed bool
}

// Folder is a project's files. It keeps any failure to read them for its owner, so that a language need not.
type Folder interface {
	// Has reports whether any of the paths exists.
	Has(paths ...string) bool
	// Text is that of the first of the files that has any, with plain line ends and no byte order mark.
	Text(paths ...string) string
	// List gives the paths of what a folder holds directly. The top is "".
	List(dir string) []string
}

// Pinned is a tool's version in its own version file or in .tool-versions.
func Pinned(dir Folder, tool string, files ...string) string {
	if text := dir.Text(files...); text != "" {
		return text
	}
	for line := range strings.Lines(dir.Text(".tool-versions")) {
		if version, found := strings.CutPrefix(line, tool+" "); found {
			return version
		}
	}
	return ""
}

// Capture returns the pattern's first group, or "".
func Capture(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
