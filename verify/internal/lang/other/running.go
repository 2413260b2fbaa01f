package other

import "github.com/proofmark/proofmark/verify/internal/lang"

var running = lang.Testing{Patterns: patterns, Tools: lang.Tools{
	Variables: `RBENV_VERSION GEM_HOME GEM_PATH DOTNET_ROOT`,
	Places:    map[string]string{"RBENV_ROOT": "~/.rbenv"},
}}
