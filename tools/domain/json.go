package domain

import (
	"bytes"
	"encoding/json"
)

// JSON is json.Marshal without the escapes for HTML, which turn "a < b" into something that
// neither a person nor a small model can read.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
