// Command tieout ties the figures in Word and PowerPoint files to their Excel
// cells, and keeps them in step.
package main

import (
	"os"

	"github.com/tieout/tieout/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
