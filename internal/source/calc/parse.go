package calc

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet/a1"
)

// Excel allows 8,192 characters and 64 levels of functions.
const (
	maxFormula = 4 * 8192
	maxNesting = 200
)

// node is a formula or part of one. A Symbol is an operator on its arguments,
// or "{" with rows as its arguments. The zero node is an argument left empty.
type node struct {
	a1.Token
	args []*node
	// last marks the operation whose result is the formula's.
	last bool
}

type parser struct {
	tokens []a1.Token
	depth  int
	failed bool
}

// parse fails on a malformed formula, and on the union, intersection and spill operators.
func parse(formula string) (*node, bool) {
	if len(formula) > maxFormula {
		return nil, false
	}
	p := parser{tokens: slices.DeleteFunc(a1.Tokens(formula), func(t a1.Token) bool { return t.Kind == a1.Space })}
	tree := p.expression(1)
	if p.failed || len(p.tokens) > 0 {
		return nil, false
	}
	tree.last = true
	return tree, true
}

const (
	percentPrecedence = 6
	signPrecedence    = 7
)

// precedence is 0 for what is no operator. A sign binds tighter than ^, so -2^2 is 4.
func precedence(symbol string) int {
	switch symbol {
	case "=", "<>", "<", ">", "<=", ">=":
		return 1
	case "&":
		return 2
	case "+", "-":
		return 3
	case "*", "/":
		return 4
	case "^":
		return 5
	case "%":
		return percentPrecedence
	case ":":
		return signPrecedence + 1
	}
	return 0
}

// symbol returns the next token's text if it is a Symbol.
func (p *parser) symbol() string {
	if p.failed || len(p.tokens) == 0 || p.tokens[0].Kind != a1.Symbol {
		return ""
	}
	return p.tokens[0].Text
}

func (p *parser) next() *node {
	n := &node{Token: p.tokens[0]}
	p.tokens = p.tokens[1:]
	return n
}

func (p *parser) accept(symbol string) bool {
	if p.symbol() != symbol {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) expect(symbol string) { p.failed = !p.accept(symbol) }

// expression reads operators of at least the given precedence, from left to right.
func (p *parser) expression(least int) *node {
	if p.depth++; p.depth > maxNesting || len(p.tokens) == 0 {
		p.failed = true
	}
	if p.failed {
		return nil
	}
	left := p.term()
	for level := precedence(p.symbol()); level >= least; level = precedence(p.symbol()) {
		operator := p.next()
		if operator.args = []*node{left}; level != percentPrecedence {
			operator.args = append(operator.args, p.expression(level+1))
		}
		left = operator
	}
	p.depth--
	return left
}

func (p *parser) term() *node {
	n := p.next()
	switch {
	case n.Kind == a1.Function:
		p.expect("(")
		n.Text = strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(n.Text), "_XLFN."), "_XLWS.")
		if !p.accept(")") {
			n.args = p.list()
			p.expect(")")
		}
	case n.Kind != a1.Symbol:
	case n.Text == "-" || n.Text == "+":
		n.args = []*node{p.expression(signPrecedence)}
	case n.Text == "(":
		n = p.expression(1)
		p.expect(")")
	case n.Text == "{":
		for more := true; more; more = p.accept(";") {
			n.args = append(n.args, &node{args: p.list()})
			p.failed = p.failed || len(n.args[len(n.args)-1].args) != len(n.args[0].args)
		}
		p.expect("}")
	default:
		p.failed = true
	}
	return n
}

func (p *parser) list() (items []*node) {
	for more := true; more; more = p.accept(",") {
		if symbol := p.symbol(); symbol == "," || symbol == ")" {
			items = append(items, &node{})
		} else {
			items = append(items, p.expression(1))
		}
	}
	return items
}
