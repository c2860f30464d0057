package text

// Style is a look, named by its meaning. It is one ink, one paper and any attributes, joined with |.
type Style uint16

// The inks, which colour the text.
const (
	Plain Style = iota
	Muted       // secondary text
	Faint       // borders and line numbers
	Accent
	Good
	Bad
	Warn
	Value // what a variable held
	Keyword
	String
	Number
	Name
)

// The papers, which colour the background.
const (
	Selected Style = (iota + 1) << 4
	Added
	Removed
	AddedWord
	RemovedWord
	Match
)

// The attributes, which survive NO_COLOR.
const (
	Bold Style = 1 << (8 + iota)
	Reverse
)

const (
	inkBits   Style = 0x0f
	paperBits Style = 0xf0
)

// Badge is the attributes of a label that must be seen at a glance.
const Badge = Bold | Reverse

// On returns the style on a paper, unless it is on one already.
func (s Style) On(paper Style) Style {
	if s&paperBits != 0 {
		return s
	}
	return s | paper
}
