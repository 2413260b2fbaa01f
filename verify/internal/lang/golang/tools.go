package golang

import "github.com/proofmark/proofmark/verify/internal/lang"

var tools = lang.Tools{
	Variables: `GOROOT GOFLAGS GOPROXY GONOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOINSECURE GOTOOLCHAIN GOEXPERIMENT
		CGO_ENABLED CGO_CFLAGS CGO_LDFLAGS`,
	Settings: []lang.SettingsFile{
		{From: []string{"$GOENV", "$config/go/env"}, To: ".goenv", Syntax: lang.INI, Dropped: []string{"gobin", "gopath"}},
	},
	Env:       []string{"GOENV=$HOME/.goenv"},
	Programs:  []string{"go/bin"},
	AskPlaces: lang.Program{Args: []string{"go", "env", "-json", "GOCACHE", "GOMODCACHE"}, Env: []string{"GOTOOLCHAIN=local"}},
	Container: lang.Container{
		Programs: []string{`"${GOBIN:-$(p=${GOPATH:-$HOME/go}; echo "${p%%:*}")/bin}"`},
		Caches:   []string{"go"},
		Folders:  []string{`"${GOPATH%%:*}"`, `"$GOCACHE"`, `"$GOMODCACHE"`},
		// The official images forbid the newer Go that a change to go.mod may ask for.
		Script: `[ "$GOTOOLCHAIN" != local ] || export GOTOOLCHAIN=auto`,
	},
}
