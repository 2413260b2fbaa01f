// Package all lists the languages. A new language is a folder beside this one and a line here.
package all

import (
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/golang"
	"github.com/proofmark/proofmark/verify/internal/lang/java"
	"github.com/proofmark/proofmark/verify/internal/lang/javascript"
	"github.com/proofmark/proofmark/verify/internal/lang/other"
	"github.com/proofmark/proofmark/verify/internal/lang/python"
	"github.com/proofmark/proofmark/verify/internal/lang/rust"
)

// Languages has JavaScript late, since a package.json often holds only tools for a project in another language.
var Languages = lang.Set{golang.Language, rust.Language, python.Language, javascript.Language, java.Language, other.Language, other.Scripting, other.Shell}
