package change

import (
	"context"
	"errors"
	"io/fs"
	"os"
)

// CheckedOut is false after `git clone --no-checkout`, where git reports every file as deleted.
func (w WorkTree) CheckedOut(ctx context.Context) (bool, error) {
	index, err := w.git.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return false, err
	}
	if _, err = os.Stat(index); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
