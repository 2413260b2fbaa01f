package lang

// Source is what a language says about the files of a project.
type Source struct{}
