package lang

// Testing is what a language says about running a project's tests.
type Testing struct{}
