package policy

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify/internal/yamltree"
)

// MaxSize is the largest policy file that is read.
const MaxSize = 256 << 10

// MaxJobs is the most controls that run at once. Each has a checkout of its own, with all that set-up installs.
const MaxJobs = 32

// The values that the keys "sandbox" and "depth", and the flags of those names, may have.
var (
	Sandboxes = []string{"host", "docker"}
	Depths    = []string{"static", "replay", "proof"}
)

// Default is the policy of a repository that has no policy file.
func Default() Policy {
	return Policy{
		Timeout: 15 * time.Minute, Budget: 20 * time.Minute, Jobs: 1, Mode: Enforce, Evidence: FullEvidence,
		ExemptAuthors: []string{"dependabot[bot]", "renovate[bot]"}, Waiver: MaintainerWaives,
	}
}

// Parse reads a policy file. Its errors name the line. ruleIDs are the rules that may be given a level.
func Parse(data []byte, ruleIDs []string) (Policy, error) {
	p := Default()
	root, err := onlyDocument(data)
	if root == nil {
		return p, err
	}
	err = fields(map[string]reader{
		"mode":     choice(&p.Mode, Enforce, Report),
		"setup":    list(&p.Setup, nil),
		"test":     text(&p.Test),
		"reset":    text(&p.Reset),
		"image":    text(&p.Image),
		"sandbox":  choice(&p.Sandbox, Sandboxes...),
		"env":      variables(&p.Env),
		"projects": p.readProjects,
		"depth":    choice(&p.Depth, Depths...),
		"timeout":  duration(&p.Timeout),
		"budget":   duration(&p.Budget),
		"jobs":     count(&p.Jobs, MaxJobs),
		"plans":    list(&p.Plans, checkGlob),
		"evidence": choice(&p.Evidence, FullEvidence, PlanEvidence, NoEvidence),
		"exempt":   fields(map[string]reader{"paths": list(&p.ExemptPaths, checkGlob), "authors": list(&p.ExemptAuthors, nil)}),
		"waiver":   choice(&p.Waiver, MaintainerWaives, AuthorWaives, NobodyWaives),
		"files":    pairs(p.readFileClass),
		"rules":    p.ruleLevels(ruleIDs),
	})(root)
	return p, err
}

// onlyDocument returns the file's content, or nil if it has none.
func onlyDocument(data []byte) (*yaml.Node, error) {
	documents, err := yamltree.Parse(data, MaxSize)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: ") + likelyCause(data))
	}
	var root *yaml.Node
	for _, document := range documents {
		switch {
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, at(document, `a second document begins; remove the "---"`)
		default:
			root = document.Content[0]
		}
	}
	return root, nil
}

// likelyCause names what pasting or an editor leaves in a file, since the parser's own words do not.
func likelyCause(data []byte) string {
	for i, line := range strings.Split(string(data), "\n") {
		switch {
		case strings.HasPrefix(line, "```"):
			return fmt.Sprintf("; remove the Markdown fence on line %d", i+1)
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return fmt.Sprintf("; line %d is indented with a tab, and YAML needs spaces", i+1)
		case strings.Contains(line, "\u00a0"):
			return fmt.Sprintf("; line %d has a no-break space, and YAML needs a plain one", i+1)
		}
	}
	return ""
}

// variables also takes a mapping, which is how a workflow writes them.
func variables(into *[]string) reader {
	asMapping := pairs(func(key, value *yaml.Node) error {
		if err := checkVariable(key.Value); err != nil {
			return at(key, "%w", err)
		}
		var entry string
		err := text(&entry)(value)
		if value.Tag == "!!null" {
			*into = append(*into, key.Value)
		} else {
			*into = append(*into, key.Value+"="+entry)
		}
		return err
	})
	return func(node *yaml.Node) error {
		if node.Kind == yaml.MappingNode {
			return asMapping(node)
		}
		return list(into, checkVariable)(node)
	}
}

func (p *Policy) readFileClass(key, value *yaml.Node) error {
	if err := checkGlob(key.Value); err != nil {
		return at(key, "%w", err)
	}
	entry := ClassGlob{Glob: key.Value}
	err := choice(&entry.Class, Source, Test, Docs, Companion)(value)
	p.Files = append(p.Files, entry)
	return err
}

func (p *Policy) ruleLevels(ruleIDs []string) reader {
	p.Rules = map[string]Level{}
	return pairs(func(key, value *yaml.Node) error {
		var id string
		var level Level
		err := errors.Join(choice(&id, ruleIDs...)(key), choice(&level, Block, Warn, Note, Off)(value))
		p.Rules[id] = level
		return err
	})
}

var variable = regexp.MustCompile(`^[A-Za-z_]\w*(=|$)`)

func checkVariable(entry string) error {
	if !variable.MatchString(entry) {
		return fmt.Errorf("%q is neither NAME nor NAME=value", entry)
	}
	return nil
}
