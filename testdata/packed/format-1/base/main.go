package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Println(Greet(os.Args[1]))
}
