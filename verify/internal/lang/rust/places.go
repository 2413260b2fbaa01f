package rust

import (
	"path"
	"regexp"
	"strings"
)

// places says where a run's targets lie in the checkout. Cargo names each from its own crate, so that "src/lib.rs" or
// "tests/api.rs" may be any crate's.
type places struct {
	workspace string
	// sources holds the first source of each test program, from the workspace, by the program's name.
	sources map[string]string
}

// readPlaces reads the workspace's folder and then the lines of hooks/places.awk.
func readPlaces(text string) places {
	workspace, rest, _ := strings.Cut(text, "\n")
	found := places{workspace, map[string]string{}}
	for line := range strings.Lines(rest) {
		program, source, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		found.sources[program] = source
	}
	return found
}

// target is the path of a program's source, which cargo has shown from its crate.
func (p places) target(program, shown string) string {
	if source := p.sources[program]; path.IsAbs(source) {
		return source
	} else if source != "" {
		shown = source
	}
	return path.Join(p.workspace, shown)
}

var compilerPlace = regexp.MustCompile(`(?m)^--> [^\s/]\S*`)

// message starts the compiler's paths at the checkout's root.
func (p places) message(text string) string {
	return compilerPlace.ReplaceAllStringFunc(text, func(place string) string {
		return "--> " + path.Join(p.workspace, strings.TrimPrefix(place, "--> "))
	})
}

// targetOf is the source file in a suite's name. Doc tests have none.
func targetOf(suite string) string {
	if file, _, found := strings.Cut(suite, ".rs ("); found {
		return file + ".rs"
	}
	return ""
}

var inCrate = regexp.MustCompile(`^(.*?/)??(?:src|tests|benches|examples)/`)

// crateOf is a folder, with its slash, that holds the whole crate of a file. It is empty for the root.
func crateOf(file string) string {
	if match := inCrate.FindStringSubmatch(file); match != nil {
		return match[1]
	}
	return ""
}

func mayHold(suite, file string) bool {
	return path.Ext(file) == ".rs" && strings.HasPrefix(file, crateOf(targetOf(suite)))
}
