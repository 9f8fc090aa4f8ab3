package ops

import (
	"context"
	"slices"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
)

// SomeCells names up to 24 cells of the project's sources.
type SomeCells struct {
	Cells []fact.Ref `json:"cells"`
}

// PieceList has one piece for each sheet, in the order in which the sheets were named.
type PieceList struct {
	Pieces []fact.Piece `json:"pieces"`
}

const maxPieceCells = 24

// SheetPieces shows cells in their grid. It reads only the sources that are named, and takes no lock.
var SheetPieces = declare("sheet_pieces", Reader, "Show some source cells in their grid, with their neighbours and headings.",
	func(_ context.Context, s *Session, in SomeCells) (out PieceList, err error) {
		if len(in.Cells) > maxPieceCells {
			return out, problem.New("bad_input", "%d cells were named, and at most %d are shown at once", len(in.Cells), maxPieceCells)
		}
		root, _, err := s.root()
		if err != nil {
			return out, err
		}
		sources := map[string]*fact.Source{}
		for _, ref := range in.Cells {
			if slices.ContainsFunc(out.Pieces, func(p fact.Piece) bool { return p.File == ref.File && p.Sheet == ref.Sheet }) {
				continue
			}
			if sources[ref.File] == nil {
				if sources[ref.File], err = sourceOf(project.Project{Root: root}, ref.File); err != nil {
					return out, problem.InFile(ref.File, err)
				}
			}
			var addresses []string
			for _, other := range in.Cells {
				if other.File == ref.File && other.Sheet == ref.Sheet {
					addresses = append(addresses, other.Cell)
				}
			}
			piece, found := sources[ref.File].PieceAround(ref.Sheet, addresses)
			if !found {
				return out, problem.New("not_found", "%s: the workbook has no such sheet and cell", ref)
			}
			out.Pieces = append(out.Pieces, piece)
		}
		return out, nil
	})

func sourceOf(p project.Project, name string) (*fact.Source, error) {
	if _, err := p.Relative(p.Path(name)); err != nil {
		return nil, err
	}
	settings, err := project.ReadSettings(p.Root)
	if err != nil {
		return nil, err
	}
	data, err := disk.Read(p.Path(name))
	if err != nil {
		return nil, err
	}
	facts, _, err := readSource(name, data, settings.DecimalMark)
	return facts, err
}
