package control

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/internal/ansi"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

func (l *lineRun) switchFolder() string { return path.Join(l.head.Scratch(), "switches") }

// switchesOn is the file that switches some edits on. Without any, nothing is on and nothing is logged.
func (l *lineRun) switchesOn(edits []int) sandbox.File {
	text := "0"
	for _, edit := range edits {
		text += " " + strconv.Itoa(edit)
	}
	return sandbox.File{Path: path.Join(l.switchFolder(), "on"), Data: []byte(text), Mode: 0o666}
}

// woven are the files with every edit that is not known to break the build.
func (l *lineRun) woven() (files []sandbox.File) {
	for _, f := range l.Files {
		var splices []lang.Splice
		for _, line := range f.Lines {
			if !l.out.Unbuilt[line.Edits[0].Switch] {
				splices = append(splices, line.Splices...)
			}
		}
		if len(splices) > 0 {
			for _, splice := range f.Runtime {
				splice.Text = strings.ReplaceAll(splice.Text, lang.SwitchFolder, strings.ReplaceAll(l.switchFolder(), `\`, "/"))
				splices = append(splices, splice)
			}
		}
		f.Data = lang.Weave(f.Data, splices)
		files = append(files, f.File)
	}
	return files
}

var (
	compilerPlace = regexp.MustCompile(`([^\s:\[(]+\.\w+):\[?(\d+)`)
	severity      = regexp.MustCompile(`(?i)^\[?(error|warning)\b|: (error|warning):`)
)

// dropUnbuilt gives up the edits at which a compiler's errors point, and says whether there were any. In a language
// that is compiled, a switch moves no line.
func (l *lineRun) dropUnbuilt(output string) (dropped bool) {
	warns := false
	var wrong []SwitchedLine
	for text := range strings.Lines(ansi.Strip(output)) {
		if match := severity.FindStringSubmatch(text); match != nil {
			warns = strings.EqualFold(match[1]+match[2], "warning")
		}
		place := compilerPlace.FindStringSubmatch(text)
		if place == nil || warns {
			continue
		}
		named := "/" + strings.TrimLeft(path.Clean(place[1]), "./")
		number, _ := strconv.Atoi(place[2])
		for _, f := range l.Files {
			if isCompiled(l.languages, f.Path) && (strings.HasSuffix(named, "/"+f.Path) || strings.HasSuffix("/"+f.Path, named)) {
				wrong = append(wrong, l.blamed(f, number)...)
			}
		}
	}
	for _, line := range wrong {
		l.out.Unbuilt[line.Edits[0].Switch], dropped = true, true
	}
	return dropped
}

// blamed are the edits on a line, or else those around it, in its function, or in its file.
func (l *lineRun) blamed(f SwitchedFile, number int) []SwitchedLine {
	for _, near := range []func(SwitchedLine) bool{
		func(line SwitchedLine) bool { return line.Line == number },
		func(line SwitchedLine) bool { return line.Line <= number && number <= line.Last },
		func(line SwitchedLine) bool { return line.Function.Start <= number && number <= line.Function.End },
		func(SwitchedLine) bool { return true },
	} {
		lines := slices.DeleteFunc(slices.Clone(f.Lines), func(line SwitchedLine) bool { return l.out.Unbuilt[line.Edits[0].Switch] || !near(line) })
		if len(lines) > 0 {
			return lines
		}
	}
	return nil
}
