package authorpath

import (
	"regexp"
	"strings"
)

// elements are the parts of a path. The first is empty, a drive, or "~".
type elements []string

func split(text string) elements {
	return strings.Split(strings.TrimRight(text, "/"), "/")
}

// start and rest are the path before and from its nth element.
func (p elements) start(n int) string { return strings.Join(p[:n], "/") }
func (p elements) rest(n int) string  { return strings.Join(p[n:], "/") }

var (
	// homeFolder and tempFolder are where Linux, macOS, Windows and WSL keep them.
	homeFolder = regexp.MustCompile(`^(~[^/]*|/root|([A-Za-z]:|(/mnt)?/[a-z]|/var)?/(home|Users)/[^/]+)(/|$)`)
	tempFolder = regexp.MustCompile(`^(/private)?(/tmp|/var/tmp|/var/folders|/dev/shm)(/|$)`)
)

// home and temp are the number of elements that name such a folder, or 0.
func (p elements) home() int { return p.count(homeFolder) }
func (p elements) temp() int { return p.count(tempFolder) }

func (p elements) count(folder *regexp.Regexp) int {
	if found := folder.FindString(p.rest(0)); found != "" {
		return len(split(found))
	}
	return 0
}

// personal says that the path is below a home, and not in the hidden folders where programs keep their own files.
func (p elements) personal() bool {
	home := p.home()
	return home > 0 && home < len(p) && !hidden(p[home])
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." }
