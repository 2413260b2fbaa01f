package observe

import (
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
)

// wiring is how a language defines functions and offers them to other projects.
type wiring struct {
	// calledByName tells the methods that no interface or base class can reach.
	calledByName func(method string) bool
	// public returns a test for the names in one file.
	public func(head *change.Tree, file, text string) (func(name string) bool, error)
}

var (
	scriptWiring = wiring{func(string) bool { return false }, publicInScript}

	wiringOf = map[string]wiring{
		".go": {func(method string) bool { return !token.IsExported(method) }, publicInGo},
		".py": {func(method string) bool { return strings.HasPrefix(method, "_") }, publicInPython},
		".js": scriptWiring, ".mjs": scriptWiring, ".cjs": scriptWiring, ".jsx": scriptWiring,
		".ts": scriptWiring, ".mts": scriptWiring, ".cts": scriptWiring, ".tsx": scriptWiring,
	}

	goProgram = regexp.MustCompile(`(?m)^package main\b`)
)

func publicInGo(_ *change.Tree, file, text string) (func(string) bool, error) {
	importable := !slices.Contains(strings.Split(file, "/"), "internal") && !goProgram.MatchString(text)
	helpsTests := strings.Contains(text, `"testing"`)
	return func(name string) bool {
		return name == "main" || name == "init" || helpsTests || importable && token.IsExported(name)
	}, nil
}

// publicInPython takes a module for public unless its name, its __all__ or its package's choice of names says otherwise.
func publicInPython(head *change.Tree, file, text string) (func(string) bool, error) {
	data, err := head.ReadIfFile(path.Join(path.Dir(file), "__init__.py"))
	init := string(data)
	module := strings.TrimSuffix(path.Base(file), ".py")
	private := strings.Contains("/"+strings.TrimSuffix(file, "__init__.py"), "/_") || strings.Contains(text, "__all__") ||
		strings.Contains(init, "."+module+" import ")
	open := !private || strings.Contains(init, "."+module+" import *")
	return func(name string) bool { return open && !strings.HasPrefix(name, "_") || strings.HasPrefix(name, "__") }, err
}

// frameworkEntry finds the files whose exports a bundler or framework reaches by their place.
var frameworkEntry = regexp.MustCompile(`(^|/)(index|mod|route|page|layout|middleware|handler|\+\w+)\.\w+$|(^|/)(pages|routes|api)/|\.d\.ts$`)

// publicInScript takes a file for public when its package names it, or an index passes all of it on.
func publicInScript(head *change.Tree, file, _ string) (func(string) bool, error) {
	public := frameworkEntry.MatchString(file)
	stem := strings.TrimSuffix(file, path.Ext(file))
	name := regexp.QuoteMeta(strings.ToValidUTF8(path.Base(stem), ""))
	offered := regexp.MustCompile(`"[./\w]*/\*[.\w]*"\s*:|:\s*"([^"\s]*/)?` + name + `\.[cm]?[jt]sx?"|` +
		`(export \*.* from |(\.\.\.|exports[.\w]* = |: )require\()['"][^'"]*/` + name + `(\.\w+)?['"]`)
	for folder := stem; folder != "." && !public; {
		folder = path.Dir(folder)
		for _, entry := range []string{"package.json", "index.js", "index.mjs", "index.ts", "index.tsx"} {
			text, err := head.ReadIfFile(path.Join(folder, entry))
			if err != nil {
				return nil, err
			}
			public = public || offered.Match(text)
		}
	}
	return func(string) bool { return public }, nil
}
