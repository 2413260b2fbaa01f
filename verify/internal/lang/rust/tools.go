package rust

import "github.com/proofmark/proofmark/verify/internal/lang"

var tools = lang.Tools{
	Variables: `RUSTUP_TOOLCHAIN RUSTUP_DIST_SERVER RUSTUP_UPDATE_ROOT CARGO_REGISTRY_* CARGO_REGISTRIES_* CARGO_HTTP_* CARGO_NET_*`,
	Places:    map[string]string{"RUSTUP_HOME": "~/.rustup"},
	Links: map[string]string{
		".cargo/registry": "$CARGO_HOME/registry",
		".cargo/git":      "$CARGO_HOME/git",
		// Whoever shares the caches must share their locks.
		".cargo/.package-cache":        "$CARGO_HOME/.package-cache",
		".cargo/.package-cache-mutate": "$CARGO_HOME/.package-cache-mutate",
		// rustup looks for itself there after it has installed a toolchain.
		".cargo/bin/rustup": "$CARGO_HOME/bin/rustup",
	},
	Settings: []lang.SettingsFile{
		{
			From: []string{"$CARGO_HOME/config", "$CARGO_HOME/config.toml"}, To: ".cargo/config.toml", Syntax: lang.TOML,
			Dropped:  []string{"install.root", "build.target-dir", "build.build-dir", "paths", "patch", "include"},
			Relative: []string{"source.*.directory", "source.*.local-registry", "http.cainfo"},
		},
		{From: []string{"$CARGO_HOME/credentials", "$CARGO_HOME/credentials.toml"}, To: ".cargo/credentials.toml", Syntax: lang.TOML},
	},
	// The new home does not know what the user's builds still need, so it must not clean the shared caches.
	Env:      []string{"CARGO_HOME=$HOME/.cargo", "CARGO_INSTALL_ROOT=$HOME/.cargo", "CARGO_CACHE_AUTO_CLEAN_FREQUENCY=never"},
	Programs: []string{".cargo/bin"},
	Defaults: map[string]string{"CARGO_HOME": "~/.cargo"},
	Container: lang.Container{
		Programs:     []string{`"${CARGO_INSTALL_ROOT:-${CARGO_HOME:-$HOME/.cargo}}/bin"`},
		Caches:       []string{".cargo", ".rustup"},
		Folders:      []string{`"$CARGO_HOME"`, `"$CARGO_INSTALL_ROOT"`, `"$RUSTUP_HOME"`},
		Certificates: []string{"CARGO_HTTP_CAINFO"},
		Script:       "unset CARGO_TARGET_DIR",
	},
}
