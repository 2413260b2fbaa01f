package claims

import (
	"bytes"
	"crypto/sha256"
	"fmt"
)

// Digests are the SHA-256 sums that a committed file can have had on the author's disk, since git may have changed
// its line ends.
func Digests(data []byte) []string {
	lf := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	crlf := bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))
	var sums []string
	for _, form := range [][]byte{data, lf, crlf} {
		sums = append(sums, fmt.Sprintf("%x", sha256.Sum256(form)))
	}
	return sums
}
