package pack

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Withheld has the git object id of each file that the reviews saw and the manifest leaves out, by path. It is kept in
// the checkout's git folder, which is never pushed.
type Withheld map[string]string

func withheldFile(gitDir, folder string) string {
	return filepath.Join(gitDir, "proofmark-withheld", path.Base(folder)+".json")
}

// ReadWithheld returns what was withheld from the pack in a folder. Without a readable record that is nothing.
func ReadWithheld(gitDir, folder string) Withheld {
	var withheld Withheld
	data, _ := os.ReadFile(withheldFile(gitDir, folder))
	if json.Unmarshal(data, &withheld) != nil || withheld == nil {
		return Withheld{}
	}
	return withheld
}

// Save replaces the record for the pack in a folder.
func (w Withheld) Save(gitDir, folder string) error {
	name := withheldFile(gitDir, folder)
	if len(w) == 0 {
		if err := os.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(w)
	if err != nil {
		return err
	}
	return writeFile(name, data)
}
