package draw

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/tieout/tieout/internal/office/tint"
	"github.com/tieout/tieout/internal/review"
)

// engine is PDFium, which runs as WebAssembly and sees no file. It takes seconds
// to start, so that is done once in a process, and only when a page is wanted.
var engine struct {
	sync.Mutex
	pool pdfium.Pool
}

// startEngine returns the engine. Its machine code is kept in a folder, so that later starts are quick.
func startEngine(folder string) (pdfium.Pool, error) {
	engine.Lock()
	defer engine.Unlock()
	if engine.pool != nil {
		return engine.pool, nil
	}
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	start := func(config wazero.RuntimeConfig) (pdfium.Pool, error) {
		return webassembly.Init(webassembly.Config{
			Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
			MaxTotal: min(4, runtime.GOMAXPROCS(0)+1), RuntimeConfig: config,
			FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		})
	}
	cache, err := wazero.NewCompilationCacheWithDir(folder)
	if err == nil {
		engine.pool, err = start(config.WithCompilationCache(cache))
	}
	if err != nil { // what was kept may be damaged, and is not needed
		_ = os.RemoveAll(folder)
		engine.pool, err = start(config)
	}
	return engine.pool, err
}

// pdf is an open PDF file.
type pdf struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
	pages    int
}

func (c Cache) withPDF(ctx context.Context, data []byte, use func(pdf) error) error {
	pool, err := startEngine(c.engineFolder())
	if err != nil {
		return err
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return err
	}
	defer instance.Close()
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return err
	}
	return use(pdf{instance, opened.Document, count.PageCount})
}

func (f pdf) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: f.document, Index: index}}
}

// sheets reads the glyphs of every page of a PDF file.
func (c Cache) sheets(ctx context.Context, data []byte) (sheets []review.Sheet, err error) {
	err = c.withPDF(ctx, data, func(f pdf) error {
		if f.pages == 0 || f.pages > MaxPages {
			return fmt.Errorf("it has %d pages, and from 1 to %d can be drawn", f.pages, MaxPages)
		}
		sheets = make([]review.Sheet, f.pages)
		for i := range sheets {
			if err := ctx.Err(); err != nil {
				return err
			}
			if sheets[i], err = f.sheet(i); err != nil {
				return fmt.Errorf("page %d: %w", i+1, err)
			}
		}
		return nil
	})
	return sheets, err
}

func (f pdf) sheet(index int) (sheet review.Sheet, err error) {
	size, err := f.GetPageSize(&requests.GetPageSize{Page: f.page(index)})
	if err != nil {
		return sheet, err
	}
	sheet.Width, sheet.Height = tenths(float32(size.Width)), tenths(float32(size.Height))
	text, err := f.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: f.page(index)})
	if err != nil {
		return sheet, err
	}
	defer func() { _, _ = f.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage}) }()
	count, err := f.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text.TextPage})
	if err != nil {
		return sheet, err
	}
	for i := range count.Count {
		glyph, inked, err := f.glyph(text.TextPage, i, float32(size.Height))
		if err != nil {
			return sheet, err
		}
		if inked {
			sheet.Glyphs = append(sheet.Glyphs, glyph)
		}
	}
	return sheet, nil
}

func (f pdf) glyph(text references.FPDF_TEXTPAGE, index int, pageHeight float32) (glyph review.Glyph, inked bool, err error) {
	code, err := f.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: index})
	if err != nil {
		return glyph, false, err
	}
	const lineEndHyphen = 2 // PDFium's own code
	if glyph.Char = rune(code.Unicode); glyph.Char == lineEndHyphen {
		glyph.Char = '-'
	}
	if !review.Inks(glyph.Char) {
		return glyph, false, nil
	}
	box, err := f.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: index})
	if err != nil {
		return glyph, false, err
	}
	glyph.Box = review.Box{tenths(box.Rect.Left), tenths(pageHeight - box.Rect.Top), tenths(box.Rect.Right), tenths(pageHeight - box.Rect.Bottom)}
	// A glyph that has no fill stays black, which is nobody's tint.
	if fill, err := f.FPDFText_GetFillColor(&requests.FPDFText_GetFillColor{TextPage: text, Index: index}); err == nil {
		glyph.Colour = tint.Colour(fill.R<<16 | fill.G<<8 | fill.B)
	}
	return glyph, true, nil
}

func tenths(points float32) float32 { return float32(math.Round(float64(points)*10) / 10) }
