package lang

// Tools tells the sandboxes what a language's tools take over from the user, and how their installs stay in the sandbox.
// A path of the user's may start with ~ or hold $VARIABLES. Besides the user's own there are $cache, $config and
// $account for the system's folders, and ${prefix:NAME} for the folder above the one that holds the program NAME.
// A path in the sandbox's new home is relative to that home.
type Tools struct {
	// Variables holds patterns, in capitals and parted by spaces, for the names of those that commands inherit.
	Variables string
	// Defaults maps a variable in a path to what the tools assume when it is not set.
	Defaults map[string]string
	// Places maps a variable to the user's folder that the tool would look in without it.
	Places map[string]string
	// AskPlaces prints a JSON object of more such variables, where only the tool can tell.
	AskPlaces Program
	// Links maps a path in the new home to the user's download cache.
	Links    map[string]string
	Settings []SettingsFile
	// Files maps a path in the new home to its text.
	Files map[string]string
	// Env holds NAME=value pairs, in which $HOME is the new home.
	Env []string
	// Programs are the folders that installs go to. They stand ahead of the user's PATH, and behind ~/.local/bin.
	Programs []string
	// Layers stand behind every language's Programs, since they also lead to programs of the user's.
	Layers []string
	// Prepare runs in each new checkout. Its failure counts only if it has printed the line "preparing".
	Prepare Program
	// Container is all that applies in a container, which takes nothing over from the user.
	Container Container
}

// Program is a program of the user's with its arguments. It is passed over if the user lacks it.
type Program struct {
	Args []string
	// Env holds NAME=value pairs, in which a $VARIABLE is a path of the user's.
	Env []string
}

// Container says where a language's tools keep things in an image.
type Container struct {
	// Programs are shell words for the folders that installs go to. They lead the PATH, and are saved and restored.
	Programs []string
	// Caches are the folders in the home that go by content, so that they need no restoring.
	Caches []string
	// Folders are shell words for those outside the home that the tools write to. Tests may then write there too.
	Folders []string
	// Certificates are the variables by which the tools find a file of trusted certificates, besides SSL_CERT_FILE.
	Certificates []string
	// Script runs before each command. It keeps installs and build products where they can be restored.
	Script string
}

// SettingsFile is a file of the user's that a tool reads.
type SettingsFile struct {
	// From lists the places where it may be. The first that exists counts.
	From []string
	// To is the copy's place in the new home. Without one, the tool reads the file where it is.
	To string
	// Variable tells the tool where the copy is.
	Variable string
	// Rewrite changes the text before Syntax applies. It also returns the entries, if it is of another syntax, so that
	// the credentials among them can be hidden.
	Rewrite func(text string, user User) (string, []Setting)
	Syntax  Syntax
	// Dropped are patterns for the keys that lead installs or builds back to the user's machine.
	Dropped []string
	// Relative are patterns for the keys whose paths start from the folder above the file's.
	Relative []string
}

// Syntax is a form of settings file whose keys a sandbox can read. A file of any other is copied whole.
type Syntax string

// INI stands for every form with one key to a line.
const (
	INI  Syntax = "ini"
	TOML Syntax = "toml"
)

// Setting is one entry of a settings file.
type Setting struct{ Key, Value string }

// User answers questions about the machine that a settings file comes from.
type User interface {
	Getenv(name string) string
	// FirstExisting spells out the first of the user's paths that exists, or returns nothing.
	FirstExisting(paths ...string) string
}

// Tools lists the tools of all languages.
func (s Set) Tools() []Tools {
	tools := make([]Tools, len(s))
	for i, language := range s {
		tools[i] = language.Tools
	}
	return tools
}
