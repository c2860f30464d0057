package python

// Kind is the class of a node in Python's ast module. It is a struct so that a misspelt string does
// not compile. A class that only a newer Python has is still equal to itself and to no other.
type Kind struct{ name string }

// String returns the name of the class.
func (k Kind) String() string { return k.name }

// Statements.
var (
	FunctionDef      = Kind{"FunctionDef"}
	AsyncFunctionDef = Kind{"AsyncFunctionDef"}
	ClassDef         = Kind{"ClassDef"}
	Return           = Kind{"Return"}
	Delete           = Kind{"Delete"}
	Assign           = Kind{"Assign"}
	AugAssign        = Kind{"AugAssign"}
	AnnAssign        = Kind{"AnnAssign"}
	TypeAlias        = Kind{"TypeAlias"}
	For              = Kind{"For"}
	AsyncFor         = Kind{"AsyncFor"}
	While            = Kind{"While"}
	If               = Kind{"If"}
	With             = Kind{"With"}
	AsyncWith        = Kind{"AsyncWith"}
	Match            = Kind{"Match"}
	Raise            = Kind{"Raise"}
	Try              = Kind{"Try"}
	TryStar          = Kind{"TryStar"}
	Assert           = Kind{"Assert"}
	Import           = Kind{"Import"}
	ImportFrom       = Kind{"ImportFrom"}
	Global           = Kind{"Global"}
	Nonlocal         = Kind{"Nonlocal"}
	Expr             = Kind{"Expr"}
	Pass             = Kind{"Pass"}
	Break            = Kind{"Break"}
	Continue         = Kind{"Continue"}
)

// Expressions.
var (
	BoolOp         = Kind{"BoolOp"}
	NamedExpr      = Kind{"NamedExpr"}
	BinOp          = Kind{"BinOp"}
	UnaryOp        = Kind{"UnaryOp"}
	Lambda         = Kind{"Lambda"}
	IfExp          = Kind{"IfExp"}
	Dict           = Kind{"Dict"}
	Set            = Kind{"Set"}
	ListComp       = Kind{"ListComp"}
	SetComp        = Kind{"SetComp"}
	DictComp       = Kind{"DictComp"}
	GeneratorExp   = Kind{"GeneratorExp"}
	Await          = Kind{"Await"}
	Yield          = Kind{"Yield"}
	YieldFrom      = Kind{"YieldFrom"}
	Compare        = Kind{"Compare"}
	Call           = Kind{"Call"}
	FormattedValue = Kind{"FormattedValue"}
	JoinedStr      = Kind{"JoinedStr"}
	Constant       = Kind{"Constant"}
	Attribute      = Kind{"Attribute"}
	Subscript      = Kind{"Subscript"}
	Starred        = Kind{"Starred"}
	Name           = Kind{"Name"}
	List           = Kind{"List"}
	Tuple          = Kind{"Tuple"}
	Slice          = Kind{"Slice"}
)

// Patterns of a match statement.
var (
	MatchValue     = Kind{"MatchValue"}
	MatchSingleton = Kind{"MatchSingleton"}
	MatchSequence  = Kind{"MatchSequence"}
	MatchMapping   = Kind{"MatchMapping"}
	MatchClass     = Kind{"MatchClass"}
	MatchStar      = Kind{"MatchStar"}
	MatchAs        = Kind{"MatchAs"}
	MatchOr        = Kind{"MatchOr"}
)

// The root, the parts of other nodes, and a gap in a list.
var (
	ModuleRoot    = Kind{"Module"}
	ExceptHandler = Kind{"ExceptHandler"}
	Arguments     = Kind{"arguments"}
	Arg           = Kind{"arg"}
	Keyword       = Kind{"keyword"}
	Alias         = Kind{"alias"}
	Comprehension = Kind{"comprehension"}
	WithItem      = Kind{"withitem"}
	MatchCase     = Kind{"match_case"}
	Absent        = Kind{"None"}
)
