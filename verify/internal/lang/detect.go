package lang

import (
	"regexp"
	"strings"
)

// Projects is how a language's projects are found and set up.
type Projects struct {
	// Marks matches the names of the files that can make their folder a project.
	Marks *regexp.Regexp
	// Home gives the folder of the project that a test file belongs to where no manifest is above it, or "".
	Home func(test string) string
	// Detect returns the zero Toolchain for a folder that is no project in the language.
	Detect func(Folder) Toolchain
	// Programs matches the names of the tools that its set-up or image provides.
	Programs *regexp.Regexp
}

// Toolchain is what a project needs when its policy says nothing.
type Toolchain struct {
	// Name is empty when no manifest is known.
	Name  string
	Image string
	Commands
	// Needs are the other folders of the repository whose code it uses. Their paths start at its own.
	Needs []string
	// Members are the projects of a workspace, which share its set-up. For gives the commands that serve some of them.
	Members []Member
	For     func(chosen []Member) Commands
}

// Commands all run in the project's folder.
type Commands struct {
	Setup []string
	// ImageSetup comes first in the Toolchain's image, and adds what that lacks.
	ImageSetup []string
	// Rebuild brings what Setup has built of the project's own code up to date, where the suite does not.
	Rebuild []string
	// Suite runs every test, and is empty when there is nothing to suggest one.
	Suite string
	// Guessed says that Suite is the toolchain's habit rather than the project's own target or script.
	Guessed bool
	// Build compiles the project's own code, and leaves no program in its folder. It is empty where nothing is compiled.
	Build string
}

// Member is a project in a workspace. Its paths start at the workspace's folder.
type Member struct {
	Dir string
	// Name is what the workspace's tool calls it.
	Name string
	// Needs are the folders of the members that it uses.
	Needs []string
	// Suite runs in its own folder. Without one, the workspace's suite is all that may test it.
	Suite   string
	Guessed bool
}

// Folder is a project's files, by paths that start at its top and may go up. It keeps any failure to read them for its
// owner, so that a language need not.
type Folder interface {
	// Has reports whether any of the paths exists.
	Has(paths ...string) bool
	// Text is that of the first of the files that has any, with plain line ends and no byte order mark.
	Text(paths ...string) string
	// Nearest is like Text, but also looks in the folders above.
	Nearest(names ...string) string
	// List gives the paths of what a folder holds directly. The top is "".
	List(dir string) []string
	// Glob gives the files at any depth that match a pattern, apart from those of installed packages and samples.
	Glob(pattern string) []string
	// Sub is a folder below this one.
	Sub(dir string) Folder
}

// Pinned is a tool's version in its own version file or in .tool-versions.
func Pinned(dir Folder, tool string, files ...string) string {
	if text := dir.Nearest(files...); text != "" {
		return text
	}
	for line := range strings.Lines(dir.Nearest(".tool-versions")) {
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
