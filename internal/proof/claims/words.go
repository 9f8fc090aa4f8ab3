package claims

import (
	"cmp"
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

// verb is a family of verbs that say the same of the files round them.
type verb uint8

const (
	// unknown is any other verb. Most leave files alone.
	unknown verb = iota
	looks
	makes
	// saves writes its object, or else the file that it is saved to.
	saves
	// adds is like it, but its object need not be a file: "added a.log to the ignore list".
	adds
	// converts writes only its destination.
	converts
	// edits changes its object, or the file that its object is in.
	edits
	deletes
	publishes
	stages
)

// class is a set of words that play one part.
type class map[string]bool

func classOf(lists ...string) class {
	c := class{}
	for word := range strings.FieldsSeq(strings.Join(lists, " ")) {
		c[word] = true
	}
	return c
}

type idiom struct{ said, means []string }

type lexicon struct {
	// verbs has past tenses and participles, and pasts the past tense of each stem.
	verbs map[string]verb
	pasts map[string]string
	nouns map[string]Kind
	// idioms are found by their first word.
	idioms map[string][]idiom

	// grammar is all of the words that only hold a sentence together.
	grammar, subjects, auxiliaries, modals, determiners, prepositions, conjunctions, conditions, suppositions, adverbs, negations, particles class
	// presents are verbs that describe, pointers those that send the reader to a file, and ready the adjectives that call it finished.
	presents, pointers, ready class
	// changes are the nouns for an edit, and containers those for a file of any kind.
	changes, containers, places, times, extensions, libraries, elsewhere class
	// sketches are the things that have slides, but are no deck.
	sketches class
}

var verbs = map[verb]string{
	looks: `read proofread reviewed checked double-checked opened looked found saw seen noticed spotted examined inspected scanned skimmed searched analysed analyzed compared
		verified confirmed audited studied counted dug ran used loaded parsed identified located tested validated traced consulted mentioned`,
	makes: `created made built generated produced prepared drafted assembled designed authored crafted constructed composed developed compiled wrote written
		initialised initialized scaffolded penned put-together pulled-together threw-together thrown-together pieced-together stitched-together knocked-together
		cobbled-together whipped-up knocked-up cooked-up drew-up drawn-up set-up spun-up mocked-up worked-up typed-up wrote-up written-up laid-out built-out knocked-out`,
	saves: `saved exported stored rendered output dumped persisted emitted finished completed finalised finalized delivered wrapped-up
		rebuilt regenerated recreated redid redone remade redrafted`,
	adds: `added appended prepended inserted put placed dropped applied attached pushed entered incorporated integrated embedded pasted typed logged keyed
		set swapped-in slotted plugged injected wove woven`,
	converts: `converted turned moved renamed copied merged combined consolidated condensed transformed packaged split gathered collated collected imported worked folded
		summarised summarized extracted recorded captured documented distilled aggregated ported migrated transferred duplicated zipped bundled transcribed translated
		downloaded uploaded filed archived organised organized outlined`,
	edits: `updated edited revised refreshed modified changed fixed corrected rewrote rewritten amended patched reworked adjusted tweaked polished formatted styled
		restructured reorganised reorganized filled filled-in filled-out populated overwrote overwritten trimmed shortened expanded extended tidied tidied-up cleaned cleaned-up
		rolled-forward replaced swapped swapped-out synced altered reworded retitled rebranded reordered rearranged refined improved enhanced revamped overhauled streamlined
		simplified aligned sorted touched-up spruced-up beefed-up fleshed-out tightened tightened-up bumped upgraded repaired mended refactored rephrased
		recoloured recolored resized relabelled relabeled renumbered redacted anonymised anonymized annotated standardised standardized normalised normalized
		deduplicated de-duplicated deduped pruned slimmed cut reduced sharpened softened enriched modernised modernized customised customized tailored adapted
		personalised personalized backfilled synchronised synchronized fixed-up copyedited copy-edited restored reverted rolled-back optimised optimized implemented
		froze frozen widened narrowed bolded centred centered colour-coded color-coded hid unhid enlarged shrank shrunk`,
	deletes:   `deleted removed erased trashed discarded purged binned wiped nuked scrapped ditched stripped cleared cleared-out threw-away thrown-away threw-out thrown-out took-out taken-out`,
	publishes: `published released`,
	stages:    `staged queued`,
	unknown:   `went gone took taken gave given got gotten left kept sent said told thought knew met broke broken brought did done drew drawn chose chosen began became came grew lost held`,
}

// idioms are "what is said = what it comes to". The longer of two that start alike is first.
const idioms = `went ahead and=; gone ahead and=; as well as=and; as well=; along with=and; together with=and; based on=from; out of=from; next to=beside;
	instead of=than; rather than=than; such as=like; for example=example; for instance=example; e.g=example; in order to=to; so that=so; now that=since; so far=;
	as soon as=once; as you asked=; as you requested=; as requested=; as asked=; as promised=; as discussed=; as instructed=; as agreed=; for you=; from scratch=; right now=currently;
	a total of=; in total=altogether; in all=altogether; up to date=up-to-date; no longer=no-longer; all set=ready; good to go=ready; in place=in-place;
	got rid of=deleted; gotten rid of=deleted; took care of=fixed; taken care of=fixed; made sure=ensured; make sure=ensure; made use of=used; added up=summed;
	went live=was published; gone live=been published; ended up=finished; went through=read; gone through=read; check out=see; look at=see; let me know=tell me; let you know=confirm;
	word format=docx; excel format=xlsx; pdf format=pdf; csv format=csv; powerpoint format=pptx; slide count=slides; number of slides=slides; sheet count=sheets;
	finishing touches on=changes to; final touches on=changes to; can be found=is; please find=here is; will find=find; can find=find; here you go=here is;
	attached is=here is; attached are=here are; enclosed is=here is; everything you need=everything; a dozen=12; as it stands=as-is; as it is now=as-is;
	with the following=with; with these=with`

var english = sync.OnceValue(func() *lexicon {
	l := &lexicon{verbs: map[string]verb{}, nouns: map[string]Kind{}, idioms: map[string][]idiom{}}
	l.pasts = map[string]string{"make": "made", "mak": "made", "build": "built", "rebuild": "rebuilt", "write": "wrote", "writ": "wrote",
		"rewrite": "rewrote", "rewrit": "rewrote", "put": "put", "putt": "put", "copy": "copied", "modify": "modified", "run": "ran", "runn": "ran"}
	for v, list := range verbs {
		for word := range strings.FieldsSeq(list) {
			if l.verbs[word] = v; strings.HasSuffix(word, "ed") {
				l.pasts[word[:len(word)-1]], l.pasts[word[:len(word)-2]] = word, word
			}
		}
	}
	for entry := range strings.SplitSeq(idioms, ";") {
		said, means, _ := strings.Cut(entry, "=")
		d := idiom{strings.Fields(said), strings.Fields(means)}
		l.idioms[d.said[0]] = append(l.idioms[d.said[0]], d)
	}
	for kind, list := range map[Kind]string{
		Deck:     `deck presentation slideshow slidedeck slide-deck powerpoint pptx ppt`,
		Workbook: `workbook spreadsheet xlsx excel`,
		Word:     `docx`,
		PDF:      `pdf`,
		CSV:      `csv`,
		Document: `report document doc memo brief briefing letter whitepaper one-pager handout write-up writeup two-pager factsheet newsletter`,
	} {
		for word := range strings.FieldsSeq(list) {
			l.nouns[word] = kind
		}
	}
	const (
		subjects     = `i we you he she they it there here`
		auxiliaries  = `is am are was were be been being has have had do does did`
		modals       = `will would shall should can cannot could may might must wo ca`
		determiners  = `a an the your our my his her their this that these those its another each every some any no 's`
		prepositions = `to into onto as in at under inside within from of for on about with using by against across after before per via like than throughout
			alongside beside behind beneath around over through without except during between including called named titled`
		conditions   = `if unless whether until when whenever once`
		conjunctions = `but so because since although though while whereas where which who how why what`
	)
	l.subjects, l.auxiliaries, l.modals, l.determiners = classOf(subjects), classOf(auxiliaries), classOf(modals), classOf(determiners)
	l.prepositions, l.conditions, l.conjunctions = classOf(prepositions), classOf(conditions), classOf(conditions, conjunctions)
	l.grammar = classOf(subjects, auxiliaries, modals, determiners, prepositions, conditions, conjunctions,
		`and or plus not them me us too today yourself itself instead below above anyway earlier up down out off back forward away together altogether in-place as-is yesterday`)
	l.adverbs = classOf(`just now also already then all both again even first therefore indeed still never almost always since yet no-longer`)
	l.negations = classOf(`not no never nothing none neither nor cannot unable failed almost nearly unchanged untouched unmodified skipped missing ❌`)
	l.suppositions = classOf(`suppose imagine assume assuming ensure verify maybe perhaps glad hope hopefully`)
	l.particles = classOf(`up out in together away forward back`)
	l.presents = classOf(`contains includes covers shows holds lives sits consists comprises runs comes spans exists reflects uses says looks seems appears needs awaits waits`)
	l.pointers = classOf(`see open download view grab find`)
	l.ready = classOf(`ready done complete in-place`)
	l.changes = classOf(`change edit modification update correction revision fix tweak adjustment improvement amendment addition`)
	l.containers = classOf(`file version copy script module template model dashboard tracker summary attachment deliverable output artifact artefact`)
	l.places = classOf(`folder directory project workspace disk desktop drive root repo repository`)
	l.times = classOf(`day week month quarter year night time session january february march april may june july august september october november december
		monday tuesday wednesday thursday friday saturday sunday`)
	l.extensions = classOf(`png jpg jpeg gif svg webp zip json xml yaml yml toml ipynb py js mjs jsx ts tsx go rs java kt c h cpp cs rb php sh sql css r log bak tmp`)
	l.elsewhere = classOf(`google notion confluence canva figma sharepoint dropbox slack website wiki`)
	l.sketches = classOf(`outline structure plan storyline storyboard layout limit section appendix draft script`)
	l.libraries = classOf(`node.js next.js vue.js react.js express.js chart.js d3.js three.js reveal.js moment.js pdf.js`)
	return l
})

// verbOf gives the family of a verb in the past tense. To do a thing again is to change what was there.
func verbOf(word string) verb {
	v, known := english().verbs[word]
	if stem, again := strings.CutPrefix(word, "re"); !known && again {
		if v = english().verbs[strings.TrimPrefix(stem, "-")]; v == makes {
			return saves
		}
	}
	return v
}

func isPast(word string) bool {
	_, known := english().verbs[word]
	return known || len(word) > len("bed") && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") && !english().grammar[word]
}

// pastOf turns "save" or "saving" into "saved", and a verb that says nothing of files into "did".
func pastOf(word string) string {
	return cmp.Or(english().pasts[strings.TrimSuffix(word, "ing")], "did")
}

func isGerund(word string) bool {
	return len(word) > len("thing") && strings.HasSuffix(word, "ing") && !strings.HasSuffix(word, "thing") && english().nouns[word] == ""
}

func isAdverb(word string) bool {
	return english().adverbs[word] || strings.HasSuffix(word, "ly") && !slices.Contains([]string{"july", "reply", "apply", "supply", "family"}, word)
}

func singular(word string) string {
	if word == "fixes" {
		return "fix"
	}
	return strings.TrimSuffix(word, "s")
}

// isFileName reports whether a word ends in an extension that a deliverable or a program has.
func isFileName(word string) bool {
	extension := path.Ext(word)
	if len(extension) < 2 || len(word) == len(extension) || strings.ContainsAny(word, "*{}<>$") || strings.Contains(word, "://") || strings.HasPrefix(word, "www.") {
		return false
	}
	isProduct := extension == ".js" && word[0] >= 'A' && word[0] <= 'Z' || english().libraries[word] || word == "console.log"
	return KindOf(word) != Other || english().extensions[extension[1:]] && !isProduct
}

var numbers = strings.Fields(`one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty`)

// count reads a small number, in digits or in words.
func count(word string) int {
	if word != "" && word[0] <= '9' {
		if n, err := strconv.Atoi(word); err == nil && n < 1000 {
			return n
		}
	}
	if units, found := strings.CutPrefix(word, "twenty-"); found {
		return len(numbers) + slices.Index(numbers, units) + 1
	} else if word == "single" {
		return 1
	}
	return slices.Index(numbers, word) + 1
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
