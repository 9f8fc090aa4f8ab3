package meaning

import (
	"strings"
	"sync"
)

// class is what a cue does in its sentence.
type class uint8

const (
	// motion says that something moved: "rose", "a decrease", "up".
	motion class = iota
	// comparative leaves its other side to "than", or to the figures: "higher", "more".
	comparative
	// relation stands between its two sides: "exceeded", "ahead of".
	relation
	// contrast does too, but gives no order: "versus".
	contrast
	// spread gives the two ends of a range.
	spread
	steady
	multiple
	superlative
	// result names a sign: "profit", "deficit".
	result
)

// term is a phrase that compares.
type term struct {
	class class
	// direction is 1 for up and -1 for down. It is 0 where that depends on what
	// is counted: costs that "improved" fell.
	direction int
	// factor is a multiple's: 2 for "doubled".
	factor float64
	// opposite takes the place of a phrase that has turned over. Up and down
	// take that of one which has no opposite, such as "flat".
	opposite, up, down string
}

// Each pair is a phrase for up and its opposite. A phrase's first pair gives its opposite.
const (
	motions = `up/down, rose/fell, rise/fall, rises/falls, risen/fallen, rising/falling, increase/decrease, increased/decreased,
		increases/decreases, increasing/decreasing, grew/fell, grow/fall, grows/falls, grown/fallen, growing/falling, growth/decline,
		rose/declined, rises/declines, rising/declining, rose/dropped, rise/drop, rises/drops, rising/dropping, climbed/slipped,
		climbing/slipping, jumped/dropped, jump/drop, surged/fell, soared/fell, rose/plunged, gained/lost, expanded/contracted, expansion/contraction,
		grew/shrank, grown/shrunk, rose/dipped, rose/eased, rose/slid, increased/reduced, increase/reduction, increases/reductions,
		uplift/reduction, upward/downward, upwards/downwards, accelerated/slowed, raised/cut, raised/lowered, lifted/lowered,
		boosted/cut, raised/trimmed, raised/slashed, increasing/reducing, increases/reduces, advanced/retreated, rebounded/fell, leapt/fell,
		leaped/fell, spiked/fell, swelled/shrank, grew/shrunk, rose/tumbled, rose/sank, rose/slumped, rose/plummeted, rose/collapsed, rose/cooled,
		rose/moderated, rose/softened, rose/receded, rose/decelerated, grew/dwindled, lengthened/shortened, climbs/slips, jumps/drops,
		rises/slides, rises/dips, rises/eases, rise/dip, grows/shrinks, growing/shrinking, uptick/downtick`
	judgedMotions = `improved/worsened, improvement/deterioration, improved/deteriorated, improving/worsening, improves/worsens,
		widened/narrowed, widening/narrowing, strengthened/weakened, recovered/worsened`
	comparatives       = `higher/lower, more/less, more/fewer, larger/smaller, greater/smaller, bigger/smaller, longer/shorter, faster/slower`
	judgedComparatives = `better/worse, stronger/weaker, favourable/adverse, favorable/unfavorable, favourable/unfavourable, cheaper/dearer`
	relations          = `above/below, over/under, ahead of/behind, ahead of/short of, exceeded/fell short of, exceeds/falls short of,
		exceed/fall short of, exceeding/falling short of, beat/missed, beats/misses, beating/missing, surpassed/fell short of,
		surpassing/falling short of, topped/fell short of, outpaced/trailed, overtook/trailed, in excess of/below, over/within, met/missed,
		outpaces/trails, outpacing/trailing, outpace/trail, outstripped/trailed, outstrips/trails, outstripping/trailing, outweighed/trailed,
		outnumbered/trailed, exceeded/lagged, exceeds/lags, exceeding/lagging, surpasses/falls short of, tops/falls short of,
		topping/falling short of, overshot/undershot, overran/undershot, overspent/underspent, outside/inside`
	judgedRelations    = `outperformed/underperformed, outperforming/underperforming`
	superlatives       = `highest/lowest, largest/smallest, biggest/smallest, greatest/smallest, most/least, fastest/slowest, all time high/all time low, record high/record low, new high/new low`
	judgedSuperlatives = `best/worst, strongest/weakest`
	results            = `profit/loss, profits/losses, surplus/deficit, inflow/outflow, inflows/outflows, gain/loss, gains/losses, underspend/overspend, positive/negative`
)

// longestTerm is the most words that a term has.
const longestTerm = 3

var vocabulary = sync.OnceValue(func() map[string]term {
	v := map[string]term{}
	pairs := func(list string, c class, direction int) {
		for pair := range strings.SplitSeq(list, ",") {
			up, down, _ := strings.Cut(strings.TrimSpace(pair), "/")
			if _, known := v[up]; !known {
				v[up] = term{class: c, direction: direction, opposite: down}
			}
			if _, known := v[down]; !known {
				v[down] = term{class: c, direction: -direction, opposite: up}
			}
		}
	}
	pairs(motions, motion, 1)
	pairs(judgedMotions, motion, 0)
	pairs(comparatives, comparative, 1)
	pairs(judgedComparatives, comparative, 0)
	pairs(relations, relation, 1)
	pairs(judgedRelations, relation, 0)
	pairs(superlatives, superlative, 1)
	pairs(judgedSuperlatives, superlative, 0)
	pairs(results, result, 1)
	each := func(list string, t term) {
		for phrase := range strings.SplitSeq(list, ",") {
			v[strings.TrimSpace(phrase)] = t
		}
	}
	each("record, peak, peaked, leading, led, top", term{class: superlative, direction: 1})
	each("year high, quarter high, month high", term{class: superlative, direction: 1})
	each("year low, quarter low, month low", term{class: superlative, direction: -1})
	each("followed by", term{class: relation, direction: 1, opposite: "behind"})
	each("versus, vs, compared, in comparison with, in comparison to, relative to, against, as opposed to", term{class: contrast})
	each("ranged, ranges, range, ranging, varied, varies, varying", term{class: spread})
	each("flat, steady, stable, unchanged, little changed, constant", term{class: steady, up: "up", down: "down"})
	for _, verb := range []string{"held", "remained", "stayed"} {
		for _, state := range []string{" flat", " steady", " stable", " unchanged", " constant"} {
			v[verb+state] = term{class: steady, up: "rose", down: "fell"}
		}
	}
	each("in line with, close to, similar to, level with, on par with, comparable to, equal to", term{class: steady, up: "above", down: "below"})
	each("remained at, stayed at", term{class: steady, up: "rose to", down: "fell to"})
	each("plateaued, stabilised, stabilized, levelled off, leveled off", term{class: steady, up: "rose", down: "fell"})
	each("matched", term{class: steady, up: "exceeded", down: "fell short of"})
	each("on budget, on plan, on target, similar, comparable", term{class: steady})
	for phrase, factor := range map[string]float64{"doubled": 2, "tripled": 3, "trebled": 3, "quadrupled": 4, "halved": 0.5} {
		v[phrase] = term{class: multiple, factor: factor, up: "rose", down: "fell"}
	}
	for phrase, factor := range map[string]float64{
		"twice": 2, "double": 2, "doubling": 2, "twofold": 2, "triple": 3, "tripling": 3, "threefold": 3, "fourfold": 4, "half": 0.5, "halving": 0.5,
	} {
		v[phrase] = term{class: multiple, factor: factor}
	}
	for i, count := range strings.Fields("two three four five six seven eight nine ten") {
		v[count+" times"] = term{class: multiple, factor: float64(i + 2)}
	}
	return v
})

// wordLists are the small words that decide how a cue is read.
type wordLists struct {
	// fillers may stand between a cue and what it is about.
	fillers map[string]bool
	// breaks start a new clause.
	breaks map[string]bool
	// bases lead in what something is compared with: "on last year".
	bases             map[string]bool
	negations, future map[string]bool
	// idioms are the pairs of words in which a cue compares nothing.
	idioms map[string]bool
	// costs name what is better when it is lower.
	costs, totals map[string]bool
	// times say that a superlative is among periods.
	times map[string]bool
	// nouns name a movement without saying that one took place: the heading "Revenue growth".
	nouns map[string]bool
	// kinds are the things that are ranked, whatever is measured: "our largest region".
	kinds map[string]bool
	// lasting words say that something has gone on, which tieout does not check, and which no opposite word could keep.
	lasting map[string]bool
	// transitives are the motions that can take an object: we "raised" prices, but never "rose" them.
	transitives map[string]bool
	// degrees say how far something moved. They go with the word that they strengthen.
	degrees map[string]bool
	// neutral words say nothing of a number's size.
	neutral map[string]bool
}

var lists = sync.OnceValue(func() *wordLists {
	return &wordLists{
		fillers: set(`a an the our its their by of about approximately around roughly nearly almost some just only over under than more less
			further another slightly sharply significantly substantially marginally modestly strongly steadily considerably well much far
			again also still broadly largely comfortably was were is are has have had been which that came comes in total`),
		breaks:    set(`while whereas but although though however because despite`),
		bases:     set(`from on over than since with to against versus vs of`),
		negations: set(`not no never neither nor without`),
		future:    set(`will would should could may might expect expects expected aim aims if`),
		idioms: set(`made_up make_up makes_up making_up set_up took_up take_up taken_up takes_up follow_up backed_up sign_up signed_up up_to
			broken_down break_down write_down written_down wrote_down paid_down pay_down shut_down at_least at_most most_of most_recent
			most_recently to_record we_record will_record track_record on_record of_record higher_education or_more or_less or_fewer or_higher or_lower
			slipped_into moved_up fell_due falls_due fall_due falling_due leading_to led_to led_by more_specifically more_recently more_information more_details first_half second_half one_half last_half half_year
			half_of double_digit no_longer best_practice see_above see_below table_above table_below shown_above shown_below range_of audit_trail cut_off
			add_up adds_up added_up adding_up sum_up sums_up rounded_up revised_up`),
		costs:  set(`cost costs expense expenses expenditure expenditures spend spending opex capex overhead overheads loss losses deficit debt churn`),
		totals: set(`total totals subtotal all overall group consolidated company average`),
		nouns: set(`rise fall increase decrease increases decreases growth decline declines drop jump expansion contraction reduction reductions
			uplift improvement deterioration`),
		kinds: set(`region regions market markets segment segments product products business businesses division divisions unit units customer
			customers category categories line lines channel channels country countries department departments contributor performer item
			store site brand quarter month year week level ever`),
		lasting:     set(`consecutive successive straight running continued continues continuing remained remains stayed stays retained still again another further every`),
		transitives: set(`raised cut lowered increased decreased reduced increasing decreasing reducing improved worsened widened narrowed up down`),
		degrees: set(`slightly sharply significantly substantially marginally modestly strongly steadily considerably comfortably narrowly well much far
			broadly largely essentially virtually roughly`),
		neutral: set(`reached totalled totaled stood came amounted ended closed remains remained stays stayed became becomes quarter year month period date end`),
		times:   set(`ever since record history date year years quarter quarters month months week weeks decade high low yet far reported recorded seen`),
	}
})

func set(list string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return members
}
