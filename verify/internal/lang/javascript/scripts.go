package javascript

import (
	"bytes"
	"encoding/json"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var npmTest = &lang.Launcher{File: "package.json", WithOldRunner: withOldRunner}

// withOldRunner keeps the rest of the new package.json, since the new source may need its exports and module type.
func withOldRunner(oldText, newText string) ([]byte, bool) {
	var old, merged map[string]json.RawMessage
	if json.Unmarshal([]byte(oldText), &old) != nil || json.Unmarshal([]byte(newText), &merged) != nil || merged == nil {
		return nil, false
	}
	differs := false
	for _, key := range []string{"scripts", "jest", "mocha", "ava", "tap"} {
		differs = differs || !bytes.Equal(old[key], merged[key])
		if delete(merged, key); old[key] != nil {
			merged[key] = old[key]
		}
	}
	data, err := json.Marshal(merged)
	return data, differs && err == nil
}
