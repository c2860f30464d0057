package template

import (
	"strings"

	"patchpilot/tools/python"
)

var builtinErrors = strings.Fields(`ValueError TypeError KeyError IndexError AttributeError LookupError RuntimeError OSError
	ZeroDivisionError StopIteration OverflowError NotImplementedError ArithmeticError AssertionError ImportError EOFError
	UnicodeError UnicodeDecodeError UnicodeEncodeError FileNotFoundError FileExistsError PermissionError TimeoutError
	ConnectionError RecursionError SyntaxError NameError Exception`)

var builtins = append(strings.Fields(`abs all any bool bytes callable chr dict divmod enumerate filter float format frozenset
	getattr hasattr hash int isinstance issubclass iter len list map max min next object open ord pow print range repr
	reversed round set setattr sorted str sum super tuple type zip True False None self`), builtinErrors...)

// standardNames holds, by module, the names that are commonly imported from the standard library.
var standardNames = python.WordGroups(`collections defaultdict deque Counter OrderedDict namedtuple ChainMap,
	itertools chain islice product permutations combinations groupby accumulate zip_longest takewhile dropwhile count cycle repeat tee starmap,
	functools reduce partial wraps lru_cache cache cached_property total_ordering cmp_to_key,
	typing Any Optional Union Callable Iterable Iterator Sequence Mapping List Dict Set Tuple TypeVar Generic NamedTuple Protocol Literal cast,
	dataclasses dataclass field asdict replace, datetime datetime date time timedelta timezone, pathlib Path, decimal Decimal ROUND_HALF_UP InvalidOperation,
	fractions Fraction, enum Enum IntEnum auto, abc ABC abstractmethod, copy copy deepcopy, contextlib contextmanager suppress,
	math sqrt floor ceil gcd log exp pi inf isclose isnan prod, heapq heappush heappop heapify nlargest nsmallest,
	bisect bisect_left bisect_right insort, operator itemgetter attrgetter, io StringIO BytesIO, statistics mean median,
	urllib.parse urlparse urlencode urljoin quote unquote, json JSONDecodeError, textwrap dedent, time sleep, uuid uuid4`)

var standardModules = strings.Fields(`abc argparse ast asyncio base64 binascii bisect calendar codecs collections contextlib copy
	csv dataclasses datetime decimal difflib enum errno fnmatch fractions functools glob hashlib heapq hmac html inspect io
	ipaddress itertools json keyword logging math numbers operator os pathlib pickle platform queue random re secrets shlex
	shutil socket statistics string struct subprocess sys tempfile textwrap threading time traceback types typing unicodedata
	uuid warnings weakref zlib`)

// nearest returns the words that a misspelt word may stand for, best first.
func (s site) nearest(word string, words []string) []term {
	var near []term
	for _, other := range words {
		closeness := max(python.TextSimilarity(word, other), 0.8*python.NameSimilarity(word, other))
		if len(word) > 2 && len(other) > 2 && (strings.Contains(word, other) || strings.Contains(other, word)) {
			closeness = max(closeness, 0.6)
		}
		if other != word && closeness >= 0.4 {
			near = append(near, atom(other).with(likeness(closeness)))
		}
	}
	return s.project.likeliest(near, 6)
}

func hasWord(code, name string) bool {
	for from := 0; ; {
		i := strings.Index(code[from:], name)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(name)
		if (start == 0 || !python.IsWordByte(code[start-1])) && (end == len(code) || !python.IsWordByte(code[end])) {
			return true
		}
		from = end
	}
}

// bareName is a variable as a test would spell it: self._size is size.
func bareName(name string) string { return strings.TrimLeft(python.LastPart(name), "_") }
