package python

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

//go:embed service.py
var service string

const (
	cachedTrees = 48
	cachedTexts = 256
)

// Parser asks one long-lived interpreter about source text. It is safe for concurrent use.
type Parser struct {
	python string
	trees  *lru.Cache[string, *File]
	texts  *lru.Cache[string, reply] // by the bytes that were decoded

	mu       sync.Mutex
	process  *exec.Cmd
	requests io.Closer
	send     *json.Encoder
	receive  *json.Decoder
}

// NewParser returns a parser that starts the interpreter when it is first needed.
func NewParser(python string) *Parser {
	trees, _ := lru.New[string, *File](cachedTrees) // fails only for a size below 1
	texts, _ := lru.New[string, reply](cachedTexts)
	return &Parser{python: python, trees: trees, texts: texts}
}

type request struct {
	Verb     string `json:"verb"`
	Text     string `json:"text,omitempty"`
	Data     []byte `json:"data,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

type reply struct {
	Text     string   `json:"text"`
	Data     []byte   `json:"data"`
	Encoding string   `json:"encoding"`
	Words    []string `json:"words"`
	Numbers  []int32  `json:"numbers"`
	Syntax   *Error   `json:"syntax"`
	Error    string   `json:"error"`
}

// Decode turns a file's bytes into text as Python would. Line endings are kept; a BOM becomes part of the encoding.
func (p *Parser) Decode(ctx context.Context, data []byte) (text, encoding string, err error) {
	key := string(data)
	answer, known := p.texts.Get(key)
	if !known {
		if answer, err = p.ask(ctx, request{Verb: "decode", Data: data}); err != nil {
			return "", "", err
		}
		p.texts.Add(key, answer)
	}
	return answer.Text, answer.Encoding, nil
}

// Encode is the inverse of Decode.
func (p *Parser) Encode(ctx context.Context, text, encoding string) ([]byte, error) {
	answer, err := p.ask(ctx, request{Verb: "encode", Text: text, Encoding: encoding})
	return append([]byte{}, answer.Data...), err
}

// Check compiles text without building a tree. The first result is nil if it compiles.
func (p *Parser) Check(ctx context.Context, text string) (*Error, error) {
	answer, err := p.ask(ctx, request{Verb: "check", Text: text})
	return answer.Syntax, err
}

// Parse returns the tree of text. Text that does not compile is no error: see File.Err.
func (p *Parser) Parse(ctx context.Context, text string) (*File, error) {
	if file, ok := p.trees.Get(text); ok {
		return file, nil
	}
	answer, err := p.ask(ctx, request{Verb: "parse", Text: text})
	if err != nil {
		return nil, err
	}
	file := &File{Text: text, Err: answer.Syntax}
	if file.Err == nil {
		file.Root = (&flatTree{words: answer.Words, numbers: answer.Numbers}).node(nil)
	}
	p.trees.Add(text, file)
	return file, nil
}

// Close ends the interpreter.
func (p *Parser) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stop()
}

func (p *Parser) ask(ctx context.Context, question request) (reply, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := errors.Join(ctx.Err(), p.start()); err != nil {
		return reply{}, err
	}
	process := p.process.Process
	defer context.AfterFunc(ctx, func() { _ = process.Kill() })()

	var answer reply
	err := p.send.Encode(question)
	if err == nil {
		err = p.receive.Decode(&answer)
	}
	if err != nil || ctx.Err() != nil {
		p.stop()
		return reply{}, fmt.Errorf("reading source with %s: %w", p.python, errors.Join(ctx.Err(), err))
	}
	if answer.Error != "" {
		return reply{}, errors.New(answer.Error)
	}
	return answer, nil
}

func (p *Parser) start() error {
	if p.process != nil {
		return nil
	}
	// Isolated and without site, so that nothing of the project's runs outside the sandbox.
	process := exec.Command(p.python, "-I", "-S", "-B", "-c", service)
	requests, err := process.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	p.process, p.requests, p.send, p.receive = process, requests, json.NewEncoder(requests), json.NewDecoder(replies)
	return nil
}

func (p *Parser) stop() {
	if p.process != nil {
		_ = p.requests.Close()
		_ = p.process.Process.Kill()
		_ = p.process.Wait()
		p.process = nil
	}
}
