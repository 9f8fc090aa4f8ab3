package cli

import (
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/textfile"
)

func (a *app) create() *cobra.Command {
	var example string
	var schema bool
	c := &cobra.Command{
		Use:   "create SPEC",
		Short: "Stage a new deck, report or workbook whose figures are tied",
		Long: `Builds files from a spec in JSON or YAML (- reads standard input), in which each
figure is a slot that names a cell. The files are checked and staged as one
release, already linked. A file that exists is never overwritten; a spec that
says add or revise stages a revision of it, and leaves people's edits alone.`,
		Example: `  tieout create --example deck > deck.json
  tieout create deck.json
  tieout create --schema`,
		Args: takes(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if schema {
				example = "schema"
			}
			if (example == "") == (len(args) == 0) {
				return problem.New("usage", "give a spec, or ask for an example").WithHint("try: tieout create --example deck")
			}
			if example != "" {
				out, err := call(c.Context(), a, ops.CreateExample, ops.ExampleInput{Kind: example})
				if err == nil {
					_, err = c.OutOrStdout().Write(out.Spec)
				}
				return err
			}
			text, err := a.readSpec(args[0], c.InOrStdin())
			if err != nil {
				return err
			}
			expectHeap(128 << 20)
			putOffCollecting()
			out, err := call(c.Context(), a, ops.Create, ops.CreateInput{Spec: text})
			if err != nil && problem.From(err).Errors != nil && args[0] != "-" {
				err = problem.InFile(args[0], err)
			}
			if err != nil {
				return err
			}
			return emit(a, out, a.showStaged)
		},
	}
	c.Flags().StringVar(&example, "example", "", "print a spec of a `KIND` that works in this project: deck, report, workbook or page")
	c.Flags().BoolVar(&schema, "schema", false, "print the JSON Schema of a spec")
	c.MarkFlagsMutuallyExclusive("example", "schema")
	_ = c.RegisterFlagCompletionFunc("example", cobra.FixedCompletions([]string{"deck", "report", "workbook", "page"}, cobra.ShellCompDirectiveNoFileComp))
	return c
}

func (a *app) readSpec(name string, from io.Reader) (string, error) {
	if name != "-" {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(a.dir, name)
		}
		file, err := os.Open(path)
		if err != nil {
			return "", problem.InFile(name, disk.Explain(err))
		}
		defer file.Close()
		from = file
	}
	// In UTF-16 a spec is twice its size. What is over the limit is refused as a whole.
	data, err := io.ReadAll(io.LimitReader(from, 2*spec.MaxSize+4))
	if err != nil {
		return "", problem.InFile(name, disk.Explain(err))
	}
	return textfile.Decode(data), nil
}
