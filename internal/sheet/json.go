package sheet

import (
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/sheet/a1"
	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// batchSize is how many cells are formatted and written at a time.
const batchSize = 2048

// batch is some cells of one sheet.
type batch struct {
	sheet *Sheet
	cells []Cell
}

// WriteJSON writes all cells as a JSON array, one to a line, without holding
// the whole of it:
//
//	{"sheet":"Q3","cell":"B2","value":0.125,"text":"12.5%"}
//
// The value of a number or date is the stored number, that of an error its
// code, and that of an Unknown cell null, with a "reason" beside it. "formula"
// and "computed" are there only where they are true.
func (wb *Workbook) WriteJSON(w io.Writer) error {
	var batches []batch
	for _, s := range wb.Sheets {
		for cells := range slices.Chunk(s.Cells, batchSize) {
			batches = append(batches, batch{s, cells})
		}
	}
	if len(batches) == 0 {
		_, err := io.WriteString(w, "[]")
		return err
	}

	// Workers take the batches in rotation and pass a baton, so that they write
	// in order. The baton is the first error.
	batons := make([]chan error, min(len(batches), runtime.GOMAXPROCS(0), 4))
	for i := range batons {
		batons[i] = make(chan error, 1)
	}
	batons[0] <- nil
	var workers sync.WaitGroup
	for worker, baton := range batons {
		workers.Go(func() {
			var out []byte
			var err error
			for i := worker; i < len(batches); i += len(batons) {
				if err == nil {
					out = batches[i].appendJSON(out[:0], i == 0, i == len(batches)-1)
				}
				if err = <-baton; err == nil {
					_, err = w.Write(out)
				}
				batons[(i+1)%len(batons)] <- err
			}
		})
	}
	workers.Wait()
	return <-batons[len(batches)%len(batons)]
}

func (b batch) appendJSON(dst []byte, first, last bool) []byte {
	s := b.sheet
	opening := append(appendQuoted([]byte(",\n{\"sheet\":"), s.Name), `,"cell":"`...)
	var text, row []byte
	for i, c := range b.cells {
		if i == 0 || c.Row != b.cells[i-1].Row {
			row = append(strconv.AppendInt(row[:0], int64(c.Row)+1, 10), `","value":`...)
		}
		dst = a1.Corner{Row: a1.Whole, Col: int(c.Col)}.Append(append(dst, opening...))
		dst = s.appendValue(append(dst, row...), c)
		text = s.AppendText(text[:0], c)
		dst = appendQuoted(append(dst, `,"text":`...), text)
		if c.Flags&Formula != 0 {
			dst = append(dst, `,"formula":true`...)
		}
		if c.Flags&Computed != 0 {
			dst = append(dst, `,"computed":true`...)
		}
		if c.Kind == Unknown {
			dst = appendQuoted(append(dst, `,"reason":`...), s.Strings[c.String])
		}
		dst = append(dst, '}')
	}
	if first {
		dst[0] = '['
	}
	if last {
		dst = append(dst, "\n]"...)
	}
	return dst
}

func (s *Sheet) appendValue(dst []byte, c Cell) []byte {
	switch c.Kind {
	case Number, Date:
		return appendNumber(dst, c.Number)
	case Text, Error:
		return appendQuoted(dst, s.Strings[c.String])
	case Bool:
		return strconv.AppendBool(dst, c.Number != 0)
	default:
		return append(dst, "null"...)
	}
}

// appendNumber appends the shortest decimal that reads back as v.
func appendNumber(dst []byte, v float64) []byte {
	scaled, ok := numfmt.TenThousandths(math.Abs(v))
	switch size := math.Abs(v); {
	case ok:
	case 1e-6 <= size && size < 1e21:
		return strconv.AppendFloat(dst, v, 'f', -1, 64)
	case size <= math.MaxFloat64:
		return strconv.AppendFloat(dst, v, 'e', -1, 64)
	default:
		return append(dst, "null"...)
	}
	if v < 0 {
		dst = append(dst, '-')
	}
	dst = strconv.AppendInt(dst, scaled/10000, 10)
	if scaled%10000 != 0 {
		dst = append(dst, '.')
	}
	for rest := scaled % 10000; rest != 0; rest = rest % 1000 * 10 {
		dst = append(dst, byte('0'+rest/1000))
	}
	return dst
}

func appendQuoted[T string | []byte](dst []byte, text T) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	copied := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			continue
		}
		dst = append(dst, text[copied:i]...)
		switch {
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(string(text[i:min(len(text), i+utf8.UTFMax)]))
			dst = utf8.AppendRune(dst, r)
			i += size - 1
		case c == '\n':
			dst = append(dst, '\\', 'n')
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst = append(dst, '\\', c)
		}
		copied = i + 1
	}
	return append(append(dst, text[copied:]...), '"')
}
