package scope

import (
	"path"
	"regexp"
	"strings"
)

// maxNames bounds what one brace pattern may expand to. Past it, each list in braces matches any text.
const maxNames = 256

var (
	foreign = regexp.MustCompile(`^(/|~|\$|%|\.\./|[a-zA-Z]:/)`)
	// blank matches a placeholder in a name, such as <name> or YYYY-MM-DD, which the plan leaves to be filled in.
	blank = regexp.MustCompile(`<[^<>/]+>|\{[^{},/]+\}|YYYY-?MM-?DD(-?HH-?MM(-?SS)?)?|N{3,}|X{3,}`)
	// bracket finds brackets, which are part of a name, as in "[slug]", unless they hold a range, as in "[1-3]".
	bracket   = regexp.MustCompile(`\[\w-\w\]|[\[\]]`)
	braceList = regexp.MustCompile(`\{[^{}]*,[^{}]*\}`)
)

func clean(name string) string { return path.Clean(strings.TrimSpace(name)) }

// isForeign reports whether a path starts somewhere other than in the repository.
func isForeign(name string) bool { return foreign.MatchString(name) }

func expandBraces(pattern string) []string {
	var names []string
	seen := map[string]bool{}
	for queue := []string{pattern}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		list := braceList.FindStringIndex(name)
		if list == nil {
			names = append(names, name)
			continue
		}
		for choice := range strings.SplitSeq(name[list[0]+1:list[1]-1], ",") {
			if next := name[:list[0]] + strings.TrimSpace(choice) + name[list[1]:]; !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
			if len(seen) > maxNames {
				return []string{pattern}
			}
		}
	}
	return names
}

// splitPattern parts a pattern into its fixed folder and a glob within it. A glob without any folder holds at every depth.
func splitPattern(name string) (folder, glob string, isPattern bool) {
	parts := strings.Split(name, "/")
	first := -1
	for i, part := range parts {
		asGlob, wild := globOf(part)
		if wild && first < 0 {
			first = i
		}
		if first >= 0 {
			parts[i] = asGlob
		}
	}
	switch {
	case first < 0:
		return "", "", false
	case len(parts) == 1:
		return ".", "**/" + parts[0], true
	}
	return path.Clean(strings.Join(parts[:first], "/")), strings.Join(parts[first:], "/"), true
}

func globOf(part string) (glob string, wild bool) {
	if part == "..." || part == "…" {
		return "**", true
	}
	glob = braceList.ReplaceAllString(blank.ReplaceAllString(part, "*"), "*")
	wild = strings.ContainsAny(glob, "*?")
	glob = bracket.ReplaceAllStringFunc(glob, func(found string) string {
		if len(found) > 1 {
			wild = true
			return found
		}
		return `\` + found
	})
	return strings.NewReplacer("{", `\{`, "}", `\}`).Replace(glob), wild
}
