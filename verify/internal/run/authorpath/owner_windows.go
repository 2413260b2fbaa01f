package authorpath

// ownedByUser is not asked on Windows, where the home folder and git tell what is the user's.
func ownedByUser(string) bool { return false }
