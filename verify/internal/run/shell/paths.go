package shell

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Path is a place that a script names from the top of the file system or from a home folder.
type Path struct {
	// Text has no quotes, forward slashes only, and "~" for the home folder however the script spells it.
	Text string
	// Entered says that a call works in it, as after "cd" or "git -C".
	Entered bool
	// Leading says that nothing which could have made it runs earlier in the script.
	Leading bool
	// Output says that its call may create it.
	Output bool
	// Program says that it is run.
	Program bool
	// Quoted says that it stands in quotes or in a longer text, as a pattern or the path of a URL would.
	Quoted bool
	// Following are the words of the calls after an Entered path, some of which may name files in it.
	Following []string

	letters []letter
	// code says that another parser will read it, whose quoting is not known.
	code bool
}

// letter is a byte of a word's value, with the part of the script that spells it and the quote that is open there.
type letter struct {
	value    byte
	from, to int
	quote    string
}

// unknown stands for an expansion whose value only the run can tell.
const unknown = 0

var (
	enters = set("cd pushd")
	// folderOptions are how git, make, go and the package managers are told where to work.
	folderOptions = set("-C --prefix --cwd --dir --directory --project --rootdir")

	pathStart  = regexp.MustCompile("(?:^(?:-[A-Za-z])?|file://|[\\s'\"`=:,;(\\[<>|&])((?:~[\\w.-]*|\\$HOME|\\$\\{HOME\\}|[A-Za-z]:)?/)[^/\\s]")
	optionName = regexp.MustCompile(`^(-[A-Za-z]|[\w-]+=)?$`)
	endsInCd   = regexp.MustCompile(`(^|[\s;&|(])(cd|pushd) +["']?$`)
	drive      = regexp.MustCompile(`^["']?[A-Za-z]:\\`)
	homeName   = regexp.MustCompile(`^\$(HOME|\{HOME\})`)
	plainPath  = regexp.MustCompile(`^([A-Za-z]:)?[\pL\pN_./+@~-]+$`)
)

// Paths lists the script's paths in order.
func (s Script) Paths() []Path {
	file, err := parse(s.Text)
	if err != nil {
		return nil
	}
	f := pathFinder{source: s.Text, roles: map[*syntax.Word]Path{}, patterns: map[*syntax.Word]bool{}, assigned: map[string]*syntax.Word{}}
	syntax.Walk(file, f.noteRoles)
	var paths []Path
	syntax.Walk(file, func(node syntax.Node) bool {
		if word, isWord := node.(*syntax.Word); isWord && !f.patterns[word] {
			paths = append(paths, f.pathsIn(word)...)
		}
		return true
	})
	return paths
}

type pathFinder struct {
	source string
	// roles holds what is known of the paths in a word from where the word stands.
	roles    map[*syntax.Word]Path
	patterns map[*syntax.Word]bool
	assigned map[string]*syntax.Word
	// entered is the word that names the present folder, and worked says that some call has done more than prepare.
	entered *syntax.Word
	worked  bool
}

func (f *pathFinder) noteRoles(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			f.roles[node.Value], f.assigned[node.Name.Value] = Path{Leading: !f.worked}, node.Value
		}
	case *syntax.Redirect:
		f.roles[node.Word] = Path{code: node.Op == syntax.WordHdoc}
	case *syntax.CallExpr:
		if len(node.Args) > 0 {
			f.noteCall(node)
		}
	}
	return true
}

func (f *pathFinder) noteCall(call *syntax.CallExpr) {
	const mostFollowing = 50
	all := words(call)
	args := unwrap(all)
	first, kind, name := len(all)-len(args), kindOf(args), path.Base(args[0])
	if role := f.roles[f.entered]; f.entered != nil && len(role.Following) < mostFollowing {
		role.Following = append(role.Following, args...)
		f.roles[f.entered] = role
	}
	operand := first + 1 + slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	for i, word := range call.Args {
		role := Path{Leading: !f.worked, Program: i == first, code: i > first && (shells[name] || name == "eval" || name == "trap")}
		option, _, joined := strings.Cut(all[i], "=")
		if !joined && i > 0 {
			option = all[i-1]
		}
		role.Entered = i > first && (enters[name] && i == operand || folderOptions[option] && Call{Program: name}.Known())
		writes := kind == Trivial || kind == Artifact || name == "git"
		role.Output = i > first && !role.Entered && (name == "mkdir" || writes && i == len(all)-1)
		f.roles[word] = role
		f.patterns[word] = strings.HasSuffix(name, "grep") && i > first && i == operand && all[i-1] != "-f" && !strings.HasPrefix(all[i-1], "--file")
		if role.Entered {
			f.enter(word)
		}
	}
	f.worked = f.worked || kind != Trivial && kind != Look
}

// enter follows `cd "$ROOT"` to the word that gave the variable its value.
func (f *pathFinder) enter(word *syntax.Word) {
	f.entered = word
	variable := strings.Trim(f.source[word.Pos().Offset():word.End().Offset()], `"${}`)
	if value := f.assigned[variable]; value != nil && flatten(word.Parts) == "$" {
		role := f.roles[value]
		role.Entered = true
		f.entered, f.roles[value] = value, role
	}
}

func (f *pathFinder) pathsIn(word *syntax.Word) []Path {
	role, placed := f.roles[word]
	letters := f.spell(word.Parts, "", drive.MatchString(f.source[min(int(word.Pos().Offset()), len(f.source)):]))
	value := make([]byte, len(letters))
	for i, l := range letters {
		value[i] = l.value
	}
	text := string(value)
	var paths []Path
	done := 0
	for _, match := range pathStart.FindAllStringSubmatchIndex(text, -1) {
		start, afterTop := match[2], match[3]
		if start < done {
			continue
		}
		const longestLeadIn, longestPath = 40, 1024
		before := text[max(0, start-longestLeadIn):start]
		found, stops := role, ":"
		isList := strings.HasSuffix(before, ":") && !strings.ContainsAny(before, " \n'\"")
		if found.code = role.code || !placed || !optionName.MatchString(before) && !isList; found.code {
			found.Entered, found.Output, found.Program = endsInCd.MatchString(before), false, false
			if stops = ": \t\n'\"`,;()]<>|&"; strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'") {
				stops = ":\n'\""
			}
		}
		done = afterTop + strings.IndexAny(text[afterTop:]+":", stops)
		if cut := strings.IndexByte(text[start:done], unknown); cut >= 0 {
			done, found.Entered = start+strings.LastIndexByte(text[start:start+cut], '/')+1, false
		}
		if done-start > longestPath {
			continue
		}
		found.Text, found.letters = homeName.ReplaceAllString(text[start:done], "~"), letters[start:done]
		found.Quoted = found.code || letters[start].quote != ""
		paths = append(paths, found)
	}
	return paths
}

// spell reads a word's value. In a Windows path, backslashes are the separators that their author meant.
func (f *pathFinder) spell(parts []syntax.WordPart, quote string, windows bool) []letter {
	var letters []letter
	literal := func(from, to int, quote string) {
		for at := from; at < to; at++ {
			l := letter{f.source[at], at, at + 1, quote}
			if l.value == '\\' && at+1 == to && quote != "'" {
				break // Inside backquotes, it belongs to what follows.
			}
			escapes := l.value == '\\' && at+1 < to && quote != "'" && (quote == "" && !windows || strings.ContainsAny(f.source[at+1:at+2], "\\\"$`"))
			if escapes {
				at++
				l.value, l.to = f.source[at], at+1
			}
			if windows && l.value == '\\' {
				l.value = '/'
			}
			letters = append(letters, l)
		}
	}
	for _, part := range parts {
		from, to := int(part.Pos().Offset()), min(int(part.End().Offset()), len(f.source))
		switch part := part.(type) {
		case *syntax.Lit:
			literal(from, to, quote)
		case *syntax.SglQuoted:
			literal(to-1-len(part.Value), to-1, "'")
		case *syntax.DblQuoted:
			letters = append(letters, f.spell(part.Parts, `"`, windows)...)
		default:
			value := string(rune(unknown))
			if name := strings.Trim(f.source[from:to], "${}"); name == "HOME" || name == "USER" {
				value = "$" + name
				if strings.HasSuffix(f.source[:from], `\`) && !strings.HasSuffix(f.source[:from], `\\`) {
					from--
				}
			}
			for i := range len(value) {
				letters = append(letters, letter{value[i], from, to, quote})
			}
		}
	}
	return letters
}

// Redirected returns the script with each path changed for the run alone; its text and calls stay as they were written.
// move names the start of a path to replace, if any, and what replaces it.
func (s Script) Redirected(move func(Path) (start, target string)) (Script, error) {
	s.edits = slices.Clone(s.edits)
	for _, p := range s.Paths() {
		start, target := move(p)
		if start == "" {
			continue
		}
		if !plainPath.MatchString(target) {
			if p.code {
				return s, fmt.Errorf("it has the path %q inside other code, where %q cannot be quoted; set TMPDIR to a folder with a plain name", p.Text, target)
			}
			open := p.letters[0].quote
			target = open + "'" + strings.ReplaceAll(target, "'", `'\''`) + "'" + open
		}
		// The text may be shorter than the letters at its start, where "~" stands for "$HOME".
		kept := len(p.letters) - (len(p.Text) - len(start))
		for i, l := range p.letters {
			switch {
			case i > 0 && l.from == p.letters[i-1].from:
			case i < kept:
				s.edits, target = append(s.edits, edit{at: l.from, replaces: l.to - l.from, text: target}), ""
			case l.value == '/':
				s.edits = append(s.edits, edit{at: l.from, replaces: l.to - l.from, text: "/"})
			}
		}
	}
	return s, nil
}
