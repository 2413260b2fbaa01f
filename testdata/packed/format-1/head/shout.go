package main

import "strings"

// Shout raises the voice.
func Shout(text string) string {
	return strings.ToUpper(text) + "!"
}
