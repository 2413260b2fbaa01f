package docker

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// Where the image's user is root, only set-up runs as root. All else runs as this user, who shares root's home.
const (
	userName = "proofmark"
	// userID lies above those that useradd gives out, and within the range of a rootless engine.
	userID  = "61000"
	userIDs = userID + ":" + userID
	// began is older than all that commands make, and newer than the image's files.
	began = "/etc/proofmark-began"
)

// knowsChangeTimes fails with BusyBox, whose find compares only modification times, in whole seconds.
const knowsChangeTimes = "find / -maxdepth 0 -cnewer / >/dev/null 2>&1"

// addUser also has git trust a repository of either user. Set-up may be what installs git.
const addUser = chooseHome + `printf '\n%s\n' "` + userName + `:x:` + userIDs + `::$HOME:/bin/sh" >>/etc/passwd
printf '\n%s\n' ` + userName + `:x:` + userID + `: >>/etc/group
sed -i '/^$/d' /etc/passwd /etc/group
git config --system --add safe.directory '*' 2>/dev/null || printf '\n[safe]\n\tdirectory = *\n' >>/etc/gitconfig
: >` + began + "\n" + knowsChangeTimes + ` || touch -d "@$(($(date +%s) - 1))" ` + began + "\n"

// handOverFormat gives the user what root has made. The engine copies a file of the image whose owner changes, so of
// those it takes only folders, empty files, which may be locks, and files that the user could not read or run.
const handOverFormat = chooseHome + `give() { find "$@" ! -user ` + userID + ` -exec chown -h ` + userIDs + ` {} +; }
give ` + top + ` -mindepth 1 ! \( -path ` + savedTop + ` -prune \)
newer=-cnewer
` + knowsChangeTimes + ` || newer=-newer
giveBelow() {
  give "$@" \( $newer ` + began + ` -o -type d ! -perm -007 -o -type f \( -size 0 ! -perm -006 -o ! -perm -004 -o -perm -100 ! -perm -001 \) \)
}
[ ! -d /tmp ] || give /tmp/ -mindepth 1
env %s /bin/sh -c %s | sort -u | while IFS= read -r folder; do
  case $folder in
  "$HOME"/*) [ -L "$folder" ] && [ -d "$folder" ] || continue ;;
  /?*) mkdir -p "$folder" 2>/dev/null || continue ;;
  *) continue ;;
  esac
  giveBelow "$folder/"
done
`

// switches holds, for each program that can change the user, the arguments that start $shell. Leaving root clears the
// capabilities, and the container lets no program gain one.
var switches = map[string]string{"setpriv": setprivArguments, "su": suArguments}

const (
	setprivArguments = ` --reuid=` + userID + ` --regid=` + userID + ` --clear-groups "$shell"`
	suArguments      = ` -p -s "$shell" ` + userName
)

// findSwitch prints the path of the first that works, if any does. BusyBox's setpriv cannot change the user.
const findSwitch = `shell=/bin/sh
if setpriv` + setprivArguments + ` -c : >/dev/null 2>&1; then command -v setpriv
elif su` + suArguments + ` -c : >/dev/null 2>&1; then command -v su
fi
`

// shareOutput lets the user open /dev/stdout and /dev/stderr, which lead to pipes of root's.
const shareOutput = "chmod a+rw /proc/$$/fd/1 /proc/$$/fd/2 2>/dev/null\n"

// isRoot says whether the image's user is root.
func (s *Sandbox) isRoot() bool { return s.owner.uid == 0 }

// handOverScript takes shell words for the tools' folders, which the policy's variables may move.
func handOverScript(env, folders []string) string {
	list := `printf '%s\n' "$HOME" "$XDG_CACHE_HOME" ` + strings.Join(folders, " ")
	return fmt.Sprintf(handOverFormat, quote(env...), quote(list)) + findSwitch
}

// handOver makes the workspace the user's, unless root has run nothing since the last time.
func (w *workspace) handOver(ctx context.Context) error {
	if !w.box.isRoot() || w.handedOver {
		return nil
	}
	printed, err := w.chore(ctx, w.box.handOver)
	program := strings.TrimSpace(printed)
	arguments, known := switches[path.Base(program)]
	if err == nil && program != "" && !known {
		err = fmt.Errorf("the container printed %.100q", printed)
	}
	if err != nil {
		return fmt.Errorf("giving the container's files to the user %s: %w", userName, err)
	}
	if w.handedOver = true; known {
		w.asUser = quote(program) + arguments
	}
	return nil
}

// giveEdits is a line that gives the user the files that root has written, with their folders.
func giveEdits(edits []sandbox.Edit) string {
	given := listing{}
	for _, edit := range edits {
		if edit.Remove {
			continue
		}
		for _, name := range append(sandbox.Parents(edit.Elements), path.Join(edit.Elements...)) {
			given[name] = entry{}
		}
	}
	return forAll("chown -h "+userIDs, given.names())
}
