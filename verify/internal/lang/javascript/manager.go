package javascript

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// manager is a package manager with its command for a clean install.
type manager struct{ name, install string }

var declaredManager = regexp.MustCompile(`^(\w+)@(\d[\w.-]*)`)

func managerOf(p lang.Folder, manifest packageJSON) manager {
	var declared, version string
	if match := declaredManager.FindStringSubmatch(manifest.PackageManager); match != nil {
		declared, version = match[1], match[2]
	}
	uses := func(name string, locks ...string) bool { return declared == name || declared == "" && p.Has(locks...) }
	switch {
	case uses("pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml"):
		return manager{"pnpm", provide("pnpm", cmp.Or(version, pnpmFor(p))) + "pnpm install"}
	case declared == "yarn" && !strings.HasPrefix(version, "1."):
		// Its makers publish it to npm too, so that it comes through the user's registry.
		return manager{"yarn", installTool + "@yarnpkg/cli-dist@" + version + " && yarn install --immutable"}
	case uses("yarn", "yarn.lock"):
		return manager{"yarn", provide("yarn", "") + "yarn install --frozen-lockfile"}
	case uses("bun", "bun.lock", "bun.lockb") && !p.Has("package-lock.json"):
		return manager{"bun", provide("bun", version) + "bun install --frozen-lockfile"}
	case p.Has("package-lock.json", "npm-shrinkwrap.json"):
		return manager{"npm", "npm ci --no-audit --no-fund"}
	}
	return manager{"npm", "npm install --no-audit --no-fund --no-package-lock"}
}

var pnpmLockFormat = regexp.MustCompile(`(?m)^lockfileVersion: ['"]?(\d+)`)

// pnpmFor is the major version that wrote a project's files. Each reads only some lock formats, and from 10 on it runs
// only the dependencies' build scripts that a setting of that version approves.
func pnpmFor(p lang.Folder) string {
	settings := p.Text("pnpm-workspace.yaml") + p.Text("package.json")
	switch format := lang.Capture(pnpmLockFormat, p.Text("pnpm-lock.yaml")); {
	case format == "5":
		return "7"
	case format == "6":
		return "8"
	case strings.Contains(settings, "allowBuilds"):
		return "11"
	case strings.Contains(settings, "BuiltDependencies"), format == "":
		return "10"
	}
	return "9"
}

// installTool puts a program in the sandbox's own home, whose .local/bin leads the PATH.
const installTool = `npm install --global --prefix "$HOME/.local" `

// provide opens a command that needs a program. One that is there already serves if its major version is the same.
func provide(program, version string) string {
	if version == "" {
		return "{ command -v " + program + " || " + installTool + program + "; } && "
	}
	major, _, _ := strings.Cut(version, ".")
	return "{ " + program + " --version 2>/dev/null | grep '^" + major + `\.' || ` + installTool + program + "@" + version + "; } && "
}

// installs is empty for a package that needs nothing.
func (m manager) installs(manifest packageJSON) []string {
	if len(manifest.allDependencies()) == 0 && m.name == "npm" {
		return nil
	}
	return []string{m.install}
}

func (m manager) suite(p lang.Folder, manifest packageJSON) (command string, guessed bool) {
	script, uses := manifest.Scripts["test"], manifest.allDependencies()
	switch {
	case script != "" && !strings.Contains(script, "no test specified") && m.name == "bun":
		return "bun run test", false
	case script != "" && !strings.Contains(script, "no test specified"):
		return m.name + " test", false
	case uses["vitest"] != "":
		return "npx --no vitest run", true
	case uses["jest"] != "":
		return "npx --no jest", true
	case len(p.Glob("{test,tests}/**/*.{js,mjs,cjs}"))+len(p.Glob(nodeTests)) > 0:
		return "node --test", true
	}
	return "", false
}
