package anneal

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

// The layouts that give a size: that of wc, that of ls, and the name first.
var sizedLayouts = []*regexp.Regexp{
	regexp.MustCompile(`^(?P<size>\d+(?:,\d{3})*)(?: ?(?:bytes|B))?\s+(?P<file>\S+\.[a-zA-Z]\w*)$`),
	regexp.MustCompile(`^-[rwx-]{9}\S*\s+\d+\s+\S+\s+\S+\s+(?P<size>\d+)\s.*\s(?P<file>\S+)$`),
	regexp.MustCompile(`^(?:[-*|] +)?(?P<file>\S+\.[a-zA-Z]\w*)[\s:,|(—–-]+(?P<size>\d+(?:,\d{3})*)(?: ?(?:bytes|B)\b|[\s|)]*$)`),
}

// listing is an entry of an inventory. Its size is empty where none is given.
type listing struct {
	file, size string
	line       int
}

func isInventory(file string) bool {
	return strings.EqualFold(path.Base(file), "evidence-inventory.txt")
}

func readInventory(text string) []listing {
	var entries []listing
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(strings.ReplaceAll(line, "`", ""))
		entry := listing{line: i + 1}
		if named := citedIn(claims.Statement{Text: line}, false); len(named) > 0 {
			entry.file = named[0].Text
		}
		for _, layout := range sizedLayouts {
			if match := layout.FindStringSubmatch(line); match != nil {
				entry.file, entry.size = match[layout.SubexpIndex("file")], match[layout.SubexpIndex("size")]
			}
		}
		if entry.file != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// checkInventory leaves out the absent files that are reported as cited.
func (r *run) checkInventory(inventory string, captured []string, cited map[string]bool) {
	text := r.text(inventory)
	entries := readInventory(text)
	if len(entries) > maxCited {
		r.Refuse(claims.Place{Path: inventory}, "it lists more than the limit of %d files", maxCited)
		return
	}
	listed := map[string]bool{}
	for _, entry := range entries {
		at := claims.Place{Path: inventory, Line: entry.line}
		for _, file := range r.resolve(entry.file) {
			listed[file] = true
			switch present := r.Entry(file).IsFile(); {
			case !present && !cited[file]:
				r.absent(claims.Unbacked, at, "the inventory lists", file)
			case present && entry.size != "" && file != inventory && !r.Tree.IsPointer(file):
				if data, ok := r.Bytes(file); ok && !hasSize(data, entry.size) {
					r.flaw(claims.Unbacked, at, "the inventory gives %q %.20s bytes, but it has %d", file, entry.size, len(data))
				}
			}
		}
	}
	unlisted := slices.DeleteFunc(slices.Clone(captured), func(file string) bool { return listed[file] || strings.Contains(text, path.Base(file)) })
	if len(unlisted) > 0 {
		r.flaw(claims.Unbacked, claims.Place{Path: inventory}, "the inventory leaves out %d of the folder's files, such as %q", len(unlisted), unlisted[0]).Doubtful = true
	}
}

// hasSize allows for git having changed the line ends.
func hasSize(data []byte, stated string) bool {
	size, err := strconv.Atoi(strings.ReplaceAll(stated, ",", ""))
	bare := len(data) - bytes.Count(data, []byte("\r\n"))
	return err == nil && (size == len(data) || size == bare || size == bare+bytes.Count(data, []byte("\n")))
}
