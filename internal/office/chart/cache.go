package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/slot"
	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/office/xmltree"
	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// A cache is the values that a chart keeps of some cells, or that were typed into it.
type cache struct {
	reference
	// levels are innermost first. Only categories have more than one.
	levels [][]point
	// listed has the paragraph of each point of the innermost level, by its index.
	listed map[int]int
}

// A point is one value of a cache. A cache has no point where a cell is blank.
type point struct {
	index int
	*slot.Slot
}

// points returns those of the innermost level, in order.
func (k *cache) points() []point {
	if len(k.levels) == 0 {
		return nil
	}
	return k.levels[0]
}

// maxLevels bounds the levels of categories.
const maxLevels = 12

// cacheOf reads the values in an element such as c:val, c:cat, c:tx or cx:numDim.
func (ch *chart) cacheOf(holder xmltree.Node) *cache {
	k := &cache{reference: reference{room: &ch.room}, listed: map[int]int{}}
	var read func(parent xmltree.Node, isNumber bool)
	read = func(parent xmltree.Node, isNumber bool) {
		for n := range parent.Children() {
			switch n.Local() {
			case "f":
				k.formula, k.exists = strings.TrimSpace(n.Text()), true
			case "numRef", "strRef", "multiLvlStrRef":
				k.exists = true
				read(n, false)
			case "txData":
				read(n, false)
			case "multiLvlStrCache":
				k.count = flow.Number(n.Child(c, "ptCount").Attr("", "val"), 0, math.MaxInt32)
				read(n, false)
			case "numCache", "numLit":
				ch.addLevel(k, n, true)
			case "strCache", "strLit", "dlblRangeCache", "lvl":
				ch.addLevel(k, n, isNumber)
			case "v":
				k.count, k.levels = 1, append(k.levels, ch.appendPoint(nil, k, 0, n, nil))
			}
		}
	}
	read(holder, holder.Local() == "numDim")
	k.depth = len(k.levels)
	return k
}

func (ch *chart) addLevel(k *cache, list xmltree.Node, isNumber bool) {
	if len(k.levels) == maxLevels {
		return
	}
	k.count = max(k.count, flow.Number(cmp.Or(list.Child(c, "ptCount").Attr("", "val"), list.Attr("", "ptCount")), 0, math.MaxInt32))
	var format *numfmt.Format
	if isNumber {
		format = numfmt.Compile(cmp.Or(list.Child(c, "formatCode").Text(), list.Attr("", "formatCode")))
	}
	var points []point
	for n := range list.Children() {
		index, err := strconv.Atoi(n.Attr("", "idx"))
		if n.Local() != "pt" || err != nil || index < 0 || index >= math.MaxInt32 {
			continue
		}
		own := format
		if code := n.Attr("", "formatCode"); code != "" && isNumber {
			own = numfmt.Compile(code)
		}
		points = ch.appendPoint(points, k, index, cmp.Or(n.Child(c, "v"), n), own)
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.index, b.index) })
	distinct := slices.CompactFunc(points, func(a, b point) bool { return a.index == b.index })
	if len(distinct) < len(points) {
		for _, p := range distinct {
			p.Hold = "the chart stores two values for one point; open its data with Edit Data and save the file again"
		}
	}
	k.levels = append(k.levels, distinct)
}

// appendPoint adds the value in n to a level that is not yet in k. With a format it must be a number.
func (ch *chart) appendPoint(points []point, k *cache, index int, n xmltree.Node, format *numfmt.Format) []point {
	s := &slot.Slot{Spots: []xmltree.Spot{{Node: n}}, Format: format, Date1904: ch.plot.Date1904, Hold: ch.at.Hold}
	if s.Text = n.Text(); strings.TrimSpace(s.Text) == "" || n.First().Exists() {
		return points
	}
	if format != nil {
		if s.Number, s.IsNumber = slot.ParseStored(s.Text); !s.IsNumber {
			return points // #N/A leaves a gap
		}
		s.Kind = slot.Amount
	}
	if ch.book != nil && k.exists {
		level := len(k.levels)
		s.Book, s.Locate = ch.book, func(f *xlsx.File) (xlsx.Address, string) { return k.locate(f, level, index) }
	}
	return append(points, point{index, s})
}

// asLabels makes numbers read as an axis shows them. Without a format, each keeps its own.
func (k *cache) asLabels(format string) {
	shown := numfmt.Compile(format)
	for _, p := range k.points() {
		if p.Kind == slot.Words {
			continue
		}
		if p.Kind = slot.Formatted; format != "" {
			p.Format = shown
		}
	}
}

// key is the same for two caches that are copies of each other.
func (k *cache) key() string {
	var key strings.Builder
	key.WriteString(k.formula)
	for _, level := range k.levels {
		key.WriteString("\x01")
		for _, p := range level {
			key.WriteString("\x00" + strconv.Itoa(p.index) + "\x00" + p.Text)
		}
	}
	return key.String()
}

// addCopy makes an edit to k reach another cache that has its key.
func (k *cache) addCopy(twin *cache) {
	for level, points := range k.levels {
		for i, p := range points {
			other := twin.levels[level][i]
			p.Spots, p.Hold = append(p.Spots, other.Spots...), cmp.Or(p.Hold, other.Hold)
			if other.Kind != p.Kind {
				p.Hold = cmp.Or(p.Hold, flow.HoldCopy)
			}
		}
	}
}
