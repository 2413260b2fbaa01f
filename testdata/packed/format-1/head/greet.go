package main

// Greet addresses someone by name.
func Greet(name string) string {
	return "hello, " + name
}
