package main

import (
	"fmt"
	"os"
)

func main() {
	text := Greet(os.Args[1])
	if len(os.Args) > 2 && os.Args[2] == "loud" {
		text = Shout(text)
	}
	fmt.Println(text)
}
