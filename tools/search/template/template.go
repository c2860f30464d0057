// Package template generates small edits to Python source: the kinds of fix that programmers make.
// Each comes with named features, which package rank weighs. It holds no weight and runs nothing.
//
// Start at Project.Fixes. Each family of templates is a file, listed in the table below.
package template

import (
	"iter"
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// Fix is one way to change a file.
type Fix struct {
	Template string // the id of what generated it, which is also among its features
	Idea     string
	Splices  []Splice // in order, and not overlapping
	Features rank.Features
	Weakness string // why passing tests say little for it, where the patch alone does not show that
	Renames  []domain.Rename
}

// MaxPrior is the prior of a fix that an error message all but dictates. Common slips have about 1.
const MaxPrior = 4.0

// Prior is how likely the fix is, given that the fault is in its statement.
func (f Fix) Prior(ranker *rank.Ranker) float64 { return min(ranker.Score(f.Features), MaxPrior) }

// Sink takes the fixes for a statement.
type Sink interface {
	// Floor is the prior below which fixes are not wanted, so costly families can be skipped.
	Floor() float64
	Take(Fix)
}

// template generates one kind of fix, for a whole statement or for each of its nodes.
type template[F func(site) | func(site, *python.Node) | func(*adviser)] struct {
	id       string
	generate F
}

var statementTemplates = []template[func(site)]{
	{"delete", deleteStatement}, {"move", moveStatement}, {"reindent", reindent},
	{"jump", changeJump}, {"branching", changeBranching}, {"assignment", changeAssignment}, {"result", keepResult},
	{"step", insertUpdate}, {"copy", insertCopy}, {"add-jump", insertJump}, {"add-return", insertReturn},
	{"refuse", guardByRaising}, {"leave", guardByLeaving}, {"preset", guardByDefault}, {"skip", guardStatement},
	{"reraise", convertException}, {"catch", tolerateException}, {"handler", changeHandler}, {"raise", changeRaised},
	{"import", addImport}, {"import-name", correctImport}, {"define", defineMissing}, {"outer", declareOuter},
	{"signature", addParameter}, {"fresh-default", freshDefault}, {"decorator", changeDecorator},
	{"special-method", addSpecialMethod}, {"own-collection", ownCollection},
	{"parameter", acceptKeyword}, {"warn", addWarning}, {"cause", changeCause}, {"class-constant", addClassConstant},
}

var nodeTemplates = []template[func(site, *python.Node)]{
	{"operator", changeOperator}, {"comparison", changeComparison}, {"connective", changeConnective}, {"sign", changeSign},
	{"swap-operands", swapOperands}, {"drop-operand", dropOperand}, {"regroup", regroup},
	{"number", changeNumber}, {"constant", changeConstant},
	{"name", changeVariable}, {"attribute", changeAttribute}, {"function", changeFunction},
	{"respell", correctName}, {"own-class", useOwnClass},
	{"swap-items", swapItems}, {"drop-item", dropItem}, {"argument", addArgument}, {"option", addOption},
	{"keyword", changeKeyword}, {"calling", changeCalling},
	{"wrap", wrapInCall}, {"deepcopy", copyDeeply}, {"method", addMethod}, {"unwrap", unwrap},
	{"off-by-one", offsetByOne}, {"combine", combine}, {"container", changeContainer},
	{"add-slice", addSlice}, {"slice", changeSlice},
	{"reuse", reuseExpression}, {"build", buildExpression}, {"map", mapItems},
	{"negate", negate}, {"extend", extendCondition}, {"condition", replaceCondition}, {"filter", addFilter},
	{"none", distinguishNone}, {"default", supplyDefault},
	{"string", changeString}, {"format", changeFormat}, {"pattern", changePattern}, {"flag", changeMatching},
	{"entry", addEntry}, {"type", addType}, {"member", addMember}, {"replace", replaceText},
	{"bind-now", bindNow}, {"compare-each", compareWithEach}, {"round-up", roundUp}, {"enumerate", numberItems},
	{"encoding", changeEncoding},
}

// Project is the code in which fixes are sought, with what its failing tests give away.
// It is not safe for concurrent use.
type Project struct {
	// templates starts as statementTemplates. One that needs more material than the source and the
	// failure is appended as a closure over it.
	templates    []template[func(site)]
	ranker       *rank.Ranker // only to leave out what is too unlikely
	resolver     *python.Resolver
	clues        *failure.Clues
	lines        []domain.Suspect   // for the values that were seen on them
	suspect      []*python.Module   // the files that were added
	modules      map[string]*module // the same, by path
	sources      iter.Seq2[string, string]
	words        []string            // every attribute and definition in sources, once needed
	idiomsByName map[string][]*idiom // once needed
	homes        map[string]string   // the files that define names, as far as asked
}

// NewProject returns a project with no file yet. Sources yields the path and text of all its Python
// files; it is read only if an error names something that is missing.
func NewProject(ranker *rank.Ranker, resolver *python.Resolver, clues *failure.Clues, lines []domain.Suspect, sources iter.Seq2[string, string]) *Project {
	return &Project{
		templates: slices.Clone(statementTemplates), ranker: ranker, resolver: resolver, clues: clues, lines: lines, sources: sources,
		modules: map[string]*module{}, homes: map[string]string{},
	}
}

// Add makes a file one in which fixes are sought. It must compile, and its lines must end in \n alone.
func (p *Project) Add(file *python.Module) {
	p.suspect, p.modules[file.Path] = append(p.suspect, file), newModule(file)
}

// Fixes gives the sink every fix for a statement of a file that was added, in a repeatable order.
func (p *Project) Fixes(path string, statement *python.Node, sink Sink) {
	if isDocstring(statement) {
		return
	}
	s := p.site(path, statement, sink)
	for _, t := range p.templates {
		t.generate(s.using(t.id))
	}
	nodes := statement.OwnNodes()
	for _, node := range nodes {
		if len(nodes) > hugeStatement && !s.isTested(node) {
			continue
		}
		if at := s.at(node, len(nodes)); at.score*MaxPrior >= sink.Floor() {
			for _, t := range nodeTemplates {
				t.generate(at.using(t.id), node)
			}
		}
	}
}

// Moves is Fixes for a statement that the failing tests skip: all that can help is to move it.
func (p *Project) Moves(path string, statement *python.Node, sink Sink) {
	reindent(p.site(path, statement, sink).using("reindent"))
}
