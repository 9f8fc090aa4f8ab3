package claims

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/office/scene"
)

// Kind is a family of files, named as people name it.
type Kind string

// The kinds.
const (
	Deck     Kind = "deck"
	Workbook Kind = "workbook"
	Word     Kind = "Word file"
	PDF      Kind = "PDF"
	CSV      Kind = "CSV file"
	// Document is any file of prose, or a visual page.
	Document Kind = "document"
	Other    Kind = "file"
)

// KindOf tells a file's kind by its name.
func KindOf(name string) Kind {
	if scene.IsPage(name) {
		return Document
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".pptx", ".pptm", ".ppt", ".potx", ".ppsx", ".odp":
		return Deck
	case ".xlsx", ".xlsm", ".xls", ".xltx", ".ods":
		return Workbook
	case ".docx", ".docm", ".doc", ".dotx", ".odt", ".rtf":
		return Word
	case ".pdf":
		return PDF
	case ".csv", ".tsv":
		return CSV
	case ".md", ".markdown", ".txt", ".html", ".htm", ".rst", ".tex":
		return Document
	}
	return Other
}

// verb is what a word in the past tense says of the files round it.
type verb struct {
	// object is done to a file that is its object.
	object Action
	// places says that "to" after it names the file that was written.
	places bool
	// transfers says that its object is only the source, if it has a destination too.
	transfers bool
}

// class is a set of words that play one part.
type class map[string]bool

func classOf(words string) class {
	c := class{}
	for word := range strings.FieldsSeq(words) {
		c[word] = true
	}
	return c
}

type lexicon struct {
	verbs map[string]verb
	// pasts has the past tense of a verb's stem, for "managed to save" and "by saving".
	pasts map[string]string
	nouns map[string]Kind

	adverbs, negations, modals, conditions, auxiliaries, determiners, prepositions, stops class
	// ready are the adjectives that call something finished, and edits the nouns for a change.
	ready, edits, dates, afterHead, extensions class
}

var english = sync.OnceValue(func() *lexicon {
	l := &lexicon{verbs: map[string]verb{}, pasts: map[string]string{}, nouns: map[string]Kind{}}
	for v, words := range map[verb]string{
		{object: Made}: `created made built generated produced prepared drafted assembled designed authored crafted constructed established initialised initialized cooked-up laid-out knocked-together composed developed
			put-together pulled-together whipped-up knocked-up drew-up drawn-up set-up threw-together thrown-together spun-up mocked-up
			stitched-together pieced-together slapped-together cobbled-together whipped-together knocked-out banged-out hammered-out cranked-out churned-out
			rustled-up worked-up typed-up sketched-out built-out scaffolded fashioned formulated devised penned`,
		{object: Made, places: true}: `wrote written wrote-up written-up compiled`,
		{object: Changed}:            `finished completed finalised finalized delivered rebuilt regenerated recreated redid redone wrapped-up remade reran re-created re-generated re-rendered reissued redrafted redrew redrawn`,
		{object: Changed, places: true, transfers: true}: `saved exported stored rendered added appended inserted put placed dropped applied output dumped attached
			re-saved resaved re-exported pushed entered incorporated integrated embedded pasted typed filed archived downloaded logged keyed
			persisted emitted printed uploaded stashed slotted plugged pasted-in plugged-in slotted-in prepended injected tacked wove woven baked`,
		{places: true, transfers: true}: `converted turned moved renamed copied merged combined consolidated condensed transformed packaged split
			gathered collated collected loaded imported worked folded summarised summarized extracted recorded captured documented
			distilled boiled rolled aggregated reshaped ported migrated transferred duplicated cloned zipped bundled flattened pivoted transcribed`,
		{object: Changed, places: false, transfers: true}: `updated edited revised refreshed modified changed fixed corrected rewrote rewritten amended patched reworked
			adjusted tweaked polished reformatted formatted restyled redesigned restructured reorganised reorganized filled-in filled-out populated
			overwrote overwritten trimmed shortened expanded extended tidied tidied-up cleaned cleaned-up rolled-forward replaced swapped synced
			brought took-care altered reworded retitled rebranded reordered rearranged recalculated refined improved enhanced revamped overhauled streamlined
			simplified localised localized translated aligned sorted proofread touched-up spruced-up beefed-up fleshed-out
			tightened tightened-up bumped upgraded downgraded repaired mended rectified retouched reshuffled refactored rephrased recast recoloured recolored
			resized relabelled relabeled renumbered reindexed redacted anonymised anonymized annotated standardised standardized normalised normalized
			harmonised harmonized deduplicated de-duplicated deduped pruned slimmed slimmed-down cut-down pared-down trimmed-down sharpened softened clarified
			strengthened enriched augmented modernised modernized customised customized tailored adapted personalised personalized filled backfilled
			swapped-out switched synchronised synchronized freshened freshened-up smartened-up straightened-out sorted-out fixed-up copyedited copy-edited
			restored reverted rolled-back refilled repopulated recomputed rebased rebalanced retuned tuned optimised optimized themed styled
			froze frozen widened narrowed bolded centred centered colour-coded color-coded hid unhid enlarged shrank shrunk`,
		{object: Deleted}:   `deleted removed erased trashed discarded purged binned got-rid gone wiped nuked scrapped ditched junked cleared-out threw-away thrown-away threw-out thrown-out`,
		{object: Published}: `published released`,
		{object: Staged}:    `staged queued`,
	} {
		for word := range strings.FieldsSeq(words) {
			l.verbs[word] = v
			l.pasts[strings.TrimSuffix(word, "d")], l.pasts[strings.TrimSuffix(word, "ed")] = word, word
		}
	}
	l.pasts["make"], l.pasts["build"], l.pasts["write"] = "made", "built", "wrote"
	l.pasts["put"], l.pasts["rewrite"], l.pasts["rebuild"] = "put", "rewrote", "rebuilt"
	l.pasts["mak"], l.pasts["writ"], l.pasts["rewrit"], l.pasts["putt"] = "made", "wrote", "rewrote", "put"
	l.verbs["left"] = verb{transfers: true} // "I left some notes in plan.md"
	for kind, words := range map[Kind]string{
		Deck:     `deck presentation slideshow slidedeck powerpoint pptx ppt`,
		Workbook: `workbook spreadsheet xlsx excel`,
		Word:     `docx`,
		PDF:      `pdf`,
		CSV:      `csv`,
		Document: `report document doc memo brief briefing letter whitepaper one-pager handout write-up writeup two-pager factsheet newsletter`,
	} {
		for word := range strings.FieldsSeq(words) {
			l.nouns[word] = kind
		}
	}
	l.adverbs = classOf(`just now also already then all both each again even first next finally therefore since indeed ahead`)
	l.negations = classOf(`not no never nothing none neither nor without cannot unable failed unchanged untouched unmodified skipped missing pending ❌`)
	l.modals = classOf(`will would shall should can could may might must going need needs want wants let plan planning intend recommend suggest try tried
		please thought think assume assumed said says say saying claim claimed asked mentioned pretend looks seems appears sure according`)
	l.conditions = classOf(`if once when whenever unless until whether before suppose imagine ensure how why`)
	l.auxiliaries = classOf(`is are was were be been being has have had do does did`)
	l.determiners = classOf(`a an the your our my this that these those its their another both each`)
	l.prepositions = classOf(`to into onto as in at under inside within from of for on about with using by based against across after per via like than
		throughout alongside beside next over through without except called named titled covering summarising summarizing showing comparing describing explaining containing`)
	l.stops = classOf(`so because since which that who where while but if when once although though unless until i we you it they there ; — |`)
	l.ready = classOf(`ready done complete finished set`)
	l.edits = classOf(`change edit modification update correction revision fix tweak adjustment improvement amendment addition`)
	l.dates = classOf(`last yesterday ago previously originally annually yearly monthly weekly daily automatically january february march april june july august
		september october november december monday tuesday wednesday thursday friday`)
	l.afterHead = classOf(`and or file files version copy too here today now yourself itself instead accordingly below above anyway earlier up out looks contains lives sits got now includes covers shows`)
	l.extensions = classOf(`png jpg jpeg gif svg webp zip json xml yaml yml toml ipynb py js mjs jsx ts tsx go rs java kt c h cpp cs rb php sh sql css r`)
	return l
})

// isFileName reports whether a word ends in an extension that a deliverable or a program has.
func isFileName(word string) bool {
	extension := path.Ext(word)
	if len(extension) < 2 || len(word) == len(extension) || strings.ContainsAny(word, "*{}<>$") || strings.Contains(word, "://") || strings.HasPrefix(word, "www.") {
		return false
	}
	isProduct := extension == ".js" && word[0] >= 'A' && word[0] <= 'Z' // Node.js
	return KindOf(word) != Other || english().extensions[extension[1:]] && !isProduct
}

// count reads a small number, in digits or in words.
func count(word string) int {
	spelt := []string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen", "fourteen",
		"fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"}
	if n, err := strconv.Atoi(word); err == nil && n < 1000 {
		return n
	}
	return slices.Index(spelt, word) + 1
}

// partsOf tells which kind of file has the parts that a word names.
func partsOf(word string) Kind {
	switch strings.TrimSuffix(word, "s") {
	case "slide":
		return Deck
	case "sheet", "tab", "worksheet":
		return Workbook
	}
	return ""
}
