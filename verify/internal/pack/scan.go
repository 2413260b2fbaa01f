package pack

import (
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

const (
	maskRemedy   = "Replace each value with ***, also one that is no secret, or have the judge write its receipt without it, then pack again."
	renameRemedy = "Rename or delete that file, then pack again."
)

// findCredentials looks through all that a pack holds besides digests: its files, and the paths in its manifest.
func (p *packing) findCredentials(found refusals) error {
	names := slices.Sorted(maps.Keys(p.current.Files))
	paths := slices.Concat(names, p.current.Follows, []string{p.current.Run.Plan.Path})
	for _, file := range p.facts.Files {
		if file.Class != policy.Evidence {
			paths = append(paths, file.Path)
		}
	}
	inPaths, err := Credentials(strings.Join(paths, "\n"))
	for _, credential := range inPaths {
		found.add(renameRemedy, "the path %q seems to hold a credential (%s)", credential.Before+"***", credential.Rule)
	}
	if err != nil || len(inPaths) > 0 {
		return err
	}
	for _, name := range names {
		if err := p.findCredentialsIn(name, found); err != nil {
			return err
		}
	}
	return nil
}

func (p *packing) findCredentialsIn(name string, found refusals) error {
	text, source := markdown.Text(p.current.Files[name]), p.current.Sources[name]
	credentials, err := Credentials(text)
	if len(credentials) == 0 {
		return err
	}
	// Only a part of a log is packed, so its lines have other numbers there.
	data, _ := p.change.Head.Read(source)
	packed, whole, line := strings.Split(text, "\n"), strings.Split(markdown.Text(data), "\n"), 0
	for _, credential := range credentials {
		wanted := strings.TrimSpace(packed[credential.Line-1])
		next := slices.IndexFunc(whole[min(line, len(whole)):], func(l string) bool { return strings.TrimSpace(l) == wanted })
		if line += next + 1; next < 0 {
			line = credential.Line
		}
		found.add(maskRemedy, "%s:%d seems to hold a credential (%s)", source, line, credential.Rule)
	}
	return nil
}
