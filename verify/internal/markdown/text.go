package markdown

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/proofmark/proofmark/internal/ansi"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Text turns a file's bytes into text: UTF-8 unless a byte order mark says otherwise, with LF line ends.
func Text(data []byte) string {
	// These decoders replace what they cannot read, and never fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return lineEnds.Replace(string(decoded))
}

// withoutPasteMarks undoes what a browser or a terminal leaves in copied text: no-break spaces and colour codes.
func withoutPasteMarks(line string) string {
	return ansi.Strip(strings.ReplaceAll(line, "\u00a0", " "))
}

func indentOf(line string) int {
	space := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(space) + 3*strings.Count(space, "\t")
}
