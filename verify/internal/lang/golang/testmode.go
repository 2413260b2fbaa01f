package golang

import (
	"go/scanner"
	"go/token"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var testMode = lang.TestMode{
	Forms: []lang.QuestionForm{
		// The call stays, so that its import is still used.
		lang.Asking(`(testing\.Testing\(\))`, "(testing.Testing() && false)"),
		lang.Asking(`flag\.(?:CommandLine\.)?Lookup\(\s*"(test)\.\w+"\s*\)`, "none"),
		lang.Asking(`strings\.(?:HasSuffix|Contains)\([^"\n]*os\.Args\[0\]\)?,\s*"[._](test)[.\w]*"\)`, "none"),
	},
	Starts: func(_ string, src []byte) (starts []int) {
		var s scanner.Scanner
		file := token.NewFileSet().AddFile("", -1, len(src))
		s.Init(file, src, nil, 0)
		for at, kind, _ := s.Scan(); kind != token.EOF; at, kind, _ = s.Scan() {
			starts = append(starts, file.Offset(at))
		}
		return starts
	},
}
