package wire

import (
	"fmt"
	"maps"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/reach"
	"marceau/internal/pipeline/op"
	"marceau/internal/storage/codec"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// DepthVariable is the environment variable in which a worker's session has the
// first byte of its request.
const DepthVariable = "MARCEAU_WORKER_DEPTH"

// EncodeTask gives the body of a Run or a Split: the pipeline as one row, and then
// a row for each variable that it can reach, with the name and the value.
func EncodeTask(t *value.Thread, session op.Shell, p *engine.Pipeline) ([]byte, error) {
	snapshot := reach.Capture(t, session.Globals(), p)
	encoder := codec.Encoder{Options: codec.Options{Session: session, ForExport: true}}
	body, err := encoder.AppendRow(nil, stream.Of(snapshot.Values[0]))
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(snapshot.Variables)) {
		body, err = encoder.AppendRow(body, stream.Of(value.Tuple{name, snapshot.Variables[name]}))
		if err != nil {
			return nil, fmt.Errorf("the pipeline uses the variable %s: %v", name,
				err) //nolint:errorlint // Wrapping would hide the name.
		}
	}
	return body, nil
}

// DecodeTask sets a session's variables from what EncodeTask gave, and gives the pipeline.
func DecodeTask(session op.Shell, body []byte, classes map[string]*value.TupleClass) (*engine.Pipeline, error) {
	decoder := codec.Decoder{Options: codec.Options{Session: session, Classes: classes}}
	row, body, err := decoder.CutRow(body)
	p, ok := row.Value.(*engine.Pipeline)
	for err == nil && ok && len(body) > 0 {
		row, body, err = decoder.CutRow(body)
		fields := row.Fields()
		ok = len(fields) == 2
		if ok {
			session.Globals().Set(value.Str(fields[0]), fields[1])
		}
	}
	if err == nil && !ok {
		err = codec.ErrDamaged
	}
	return p, err
}
