package anneal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

const exitWords = "\\b(?:exit(?:ed)?(?: with)?(?:[ _-]?code| status)?|return[ _]?code)(?: was| is| of)?[\\s:=|`]+(\\d+)\\b"

var (
	exitCode = regexp.MustCompile("(?i)" + exitWords)
	// exitLine is a line of a transcript that gives an exit code and nothing else, a time aside.
	exitLine = regexp.MustCompile(`(?i)^(?:\[[^\]]*\])?[^\pL]*(?:(?:build|process|command) )?` + exitWords + `\W*$`)
	prompted = regexp.MustCompile(`^(?:\[[^\]]*\] *)?\$ +(.*)`)
	codeSpan = regexp.MustCompile("`(?:\\$ )?([^`]+)`")
	// buildCommand tells a build from a path, a line of output, an install and a run of the program.
	buildCommand = regexp.MustCompile(`^(?:cd \S+ && )?(?:\w+=\S* )*(?:(?:make|tsc|mvn|gradle|cmake|gcc|g\+\+|clang|javac|\./gradlew|\./mvnw)(?: |$)|` +
		`(?:go|cargo|npm|npx|pnpm|yarn|bun|deno|node|python3?|uv|poetry|dotnet|swift|mix|zig) (?:run |-m |--)?` +
		`(?:build|vet|check|compile|compileall|py_compile|tsc|typecheck|lint|test|pytest|unittest)\b|(?:(?:ba)?sh |\./)\S*build\S*\.sh\b)`)
	shellSetting = regexp.MustCompile(`^(?:cd|export) `)
	buildTitle   = regexp.MustCompile(`(?i)^[^\pL]*(?:step \d+\W+)?(?:the )?(?:build|compilation)` +
		`(?: (?:command|output|log|evidence|results?|status|step|verification|validation|phase|check|exit|code|and \w+))*\s*(?:$|[^\pL\s])`)

	commandLabels = markdown.Vocabulary{"command", "build command"}
	runtimeWords  = markdown.Vocabulary{"runtime", "run", "steps", "exercise"}
	exitColumns   = markdown.Vocabulary{"exit", "exit code", "exit status"}
	shells        = []string{"sh", "bash", "shell", "zsh"}
)

// statedBuild is what a verdict.md says of the build: its first command and its last exit code.
type statedBuild struct {
	path          string
	command, exit claims.Statement
	// titled says that the file's title has gone by, which may begin with "Build" and heads everything.
	titled bool
}

// read looks at what stands under a heading, a label or a row that names the build.
func (b *statedBuild) read(node *markdown.Node, inBuild bool) {
	name := node.Label
	switch node.Kind {
	case markdown.Quote:
		return
	case markdown.Heading:
		if b.titled || node.Level > 1 {
			name = node.Text
		} else {
			name = ""
		}
		b.titled = true
	case markdown.Row:
		name = node.Cells[0]
	default:
	}
	inBuild = (inBuild || buildTitle.MatchString(name)) && !runtimeWords.In(name)
	switch {
	case !inBuild:
	case node.Kind == markdown.Code:
		b.readFence(node)
	case node.Kind != markdown.Table:
		b.readProse(name, node.Text, node.Line)
	}
	for _, child := range node.Children {
		b.read(child, inBuild)
		if column := slices.IndexFunc(node.Cells, exitColumns.Is); column >= 0 && (inBuild || buildTitle.MatchString(child.Cells[0])) {
			b.exit = statedAt(b.path, strings.Trim(child.Cells[column], "`"), child.Line)
		}
	}
}

func (b *statedBuild) readProse(label, text string, line int) {
	for _, match := range exitCode.FindAllStringSubmatch(text, -1) {
		b.exit = statedAt(b.path, match[1], line)
	}
	for _, at := range codeSpan.FindAllStringSubmatchIndex(text, -1) {
		script := text[at[2]:at[3]]
		if b.command.Text == "" && (commandLabels.Is(label) || buildCommand.MatchString(script)) && !isAside(text, at[0], at[1]) {
			b.command = statedAt(b.path, script, line)
		}
	}
}

// readFence reads a script or a transcript. The exit code of a command that is no build does not count.
func (b *statedBuild) readFence(fence *markdown.Node) {
	var script []string
	hasPrompts := slices.ContainsFunc(strings.Split(fence.Text, "\n"), prompted.MatchString)
	prompts, builds, ofBuild, echoed := 0, false, true, false
	for i, line := range strings.Split(strings.ReplaceAll(withoutTerminalCodes(fence.Text), "\\\n", ""), "\n") {
		line = strings.TrimSpace(line)
		command := ""
		if match := prompted.FindStringSubmatch(line); match != nil {
			command = match[1]
			if echoed = strings.HasPrefix(command, "echo "); !echoed {
				prompts++
				ofBuild = prompts == 1 || buildCommand.MatchString(command)
			}
		} else if match := exitLine.FindStringSubmatch(line); match != nil && ofBuild {
			b.exit = statedAt(b.path, match[1], fence.TextLine()+i)
		} else if echoed && ofBuild && line != "" && strings.Trim(line, "0123456789") == "" {
			b.exit = statedAt(b.path, line, fence.TextLine()+i)
		} else if !hasPrompts && (i == 0 || slices.Contains(shells, fence.Language)) {
			command, _, _ = strings.Cut(line, " #")
		}
		if isBuild := buildCommand.MatchString(command); isBuild || shellSetting.MatchString(command) {
			script, builds = append(script, strings.TrimSpace(command)), builds || isBuild
		}
	}
	if builds && b.command.Text == "" {
		b.command = statedAt(b.path, strings.Join(script, " && "), fence.TextLine())
	}
}

// notPortable is a slash command, a placeholder, or a command with a path of the author's machine.
var notPortable = regexp.MustCompile(`(?i)^[/<(]|^(n/?a|none)\b|\s<[\w-]+>|…|\s\.\.\.(\s|$)|(^|[\s"'=])(/(users|home|root|private|var|volumes|mnt|opt|work\w*)/|~/|[a-z]:\\)|\b(cd|pushd|-C)\s+["']?/`)

// replayBuild takes a command from prose, which may shorten it, only where no field gives one.
func (r *run) replayBuild(reports []report) {
	hasField := slices.ContainsFunc(reports, func(p report) bool { return !p.isProse && p.build.Text != "" })
	seen := map[string]bool{}
	for _, report := range reports {
		if script := report.build.Text; script != "" && report.isProse != hasField && !seen[script] && !notPortable.MatchString(script) {
			seen[script] = true
			r.claims.Plan.Commands = append(r.claims.Plan.Commands, claims.Command{Script: script, Place: report.build.Place})
		}
	}
}
