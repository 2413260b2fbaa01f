package claims

import (
	"bytes"
	"crypto/sha256"
	"fmt"
)

// Digests are the SHA-256 sums that a committed file can have had on the author's disk, since git may have changed
// its line ends, and an editor may have added a byte order mark.
func Digests(data []byte) []string {
	var sums []string
	for _, text := range [][]byte{data, bytes.TrimPrefix(data, []byte("\ufeff"))} {
		lf := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		for _, form := range [][]byte{text, lf, bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))} {
			sums = append(sums, fmt.Sprintf("%x", sha256.Sum256(form)))
		}
	}
	return sums
}
