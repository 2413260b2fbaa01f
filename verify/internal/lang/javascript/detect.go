package javascript

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

type packageJSON struct {
	Scripts struct {
		Test string `json:"test"`
	} `json:"scripts"`
	Engines struct {
		Node string `json:"node"`
	} `json:"engines"`
	PackageManager  string                     `json:"packageManager"`
	Workspaces      json.RawMessage            `json:"workspaces"`
	Dependencies    map[string]json.RawMessage `json:"dependencies"`
	DevDependencies map[string]json.RawMessage `json:"devDependencies"`
}

var (
	nodePinned = regexp.MustCompile(`^\s*v?(\d+)`)
	// A floor below 20 says what users may have, not what the tests need.
	nodeFloor = regexp.MustCompile(`(?:^|[^\d.])([2-9]\d)(?:[.\s]|$)`)
	nodeExact = regexp.MustCompile(`^[\^~]?(\d+)[\d.x]*$`)
)

var projects = lang.Projects{Detect: detect}

func detect(p lang.Folder) lang.Toolchain {
	text := p.Text("package.json")
	if text == "" {
		return lang.Toolchain{}
	}
	// What a broken manifest does yield is still the best guess, and the package manager will name the fault.
	var manifest packageJSON
	_ = json.Unmarshal([]byte(text), &manifest)

	version := cmp.Or(lang.Capture(nodePinned, lang.Pinned(p, "nodejs", ".nvmrc", ".node-version")),
		lang.Capture(nodeExact, manifest.Engines.Node), lang.Capture(nodeFloor, manifest.Engines.Node), "lts")
	manager, install := packageManager(p, manifest)
	found := lang.Toolchain{Name: "Node", Image: "node:" + version}
	if len(manifest.Dependencies)+len(manifest.DevDependencies)+len(manifest.Workspaces) > 0 || p.Has("pnpm-workspace.yaml") {
		found.Setup = []string{install}
	}
	switch script := manifest.Scripts.Test; {
	case script != "" && !strings.Contains(script, "no test specified"):
		found.Suite = manager + " test"
	case p.Has("test", "tests"):
		found.Suite, found.Guessed = "node --test", true
	}
	return found
}

// packageManager returns the project's package manager and its command for a clean install.
func packageManager(p lang.Folder, manifest packageJSON) (name, install string) {
	declared, version, _ := strings.Cut(manifest.PackageManager, "@")
	switch {
	case declared == "pnpm" || (declared == "" && p.Has("pnpm-lock.yaml")):
		return "pnpm", provide("pnpm", "pnpm") + "pnpm install"
	case declared == "yarn" && !strings.HasPrefix(version, "1."):
		return "yarn", installTool + "corepack && yarn install --immutable"
	case declared == "yarn" || (declared == "" && p.Has("yarn.lock")):
		return "yarn", provide("yarn", "yarn") + "yarn install --frozen-lockfile"
	case p.Has("package-lock.json", "npm-shrinkwrap.json"):
		return "npm", "npm ci --no-audit --no-fund"
	}
	return "npm", "npm install --no-audit --no-fund --no-package-lock"
}

// installTool puts a program in the sandbox's own home, whose .local/bin leads the PATH.
const installTool = `npm install --global --prefix "$HOME/.local" `

func provide(program, npmPackage string) string {
	return "{ command -v " + program + " || " + installTool + npmPackage + "; } && "
}
