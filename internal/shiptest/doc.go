// Package shiptest tests what ships besides the program: workflows, those in the manual, and the release's script.
package shiptest
