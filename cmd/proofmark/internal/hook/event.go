package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
)

// event is what any of the agents says when it is about to stop. One agent may load another's settings, so only the event
// tells who is asking.
type event struct {
	Session      string   `json:"session_id"`
	CamelSession string   `json:"sessionId"`
	Conversation string   `json:"conversation_id"`
	Name         string   `json:"hook_event_name"`
	Dir          string   `json:"cwd"`
	Roots        []string `json:"workspace_roots"`
	// SentBack says that a hook has kept the agent from stopping in this turn. It has been seen to stay false.
	SentBack   bool              `json:"stop_hook_active"`
	Background []json.RawMessage `json:"background_tasks"`
	// Status and Loops are Cursor's.
	Status string `json:"status"`
	Loops  *int   `json:"loop_count"`
}

func readEvent(in io.Reader) (e event, err error) {
	const mostBytes = 16 << 20
	data, err := io.ReadAll(io.LimitReader(in, mostBytes))
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &e)
	}
	if err != nil {
		return e, errors.New("standard input holds no agent's event, which is a JSON object")
	}
	return e, nil
}

func (e event) session() string { return cmp.Or(e.Session, e.CamelSession, e.Conversation) }

func (e event) dir() string { return cmp.Or(e.Dir, append(e.Roots, ".")[0]) }

func (e event) isCursor() bool { return e.Loops != nil || e.Status != "" }

// isAnEnd is false of a pause for background work, and of a turn that was cut short.
func (e event) isAnEnd() bool {
	return len(e.Background) == 0 && (e.Status == "" || e.Status == "completed")
}

func (e event) wasSentBack() bool { return e.SentBack || e.Loops != nil && *e.Loops > 0 }

// answer is the one object that a hook prints.
type answer struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Followup string `json:"followup_message,omitempty"`
	// ForUser is shown to the person, and lets the agent stop.
	ForUser string `json:"systemMessage,omitempty"`
}

func (e event) sendBack(reason string) answer {
	if e.isCursor() {
		return answer{Followup: reason}
	}
	return answer{Decision: "block", Reason: reason}
}

// showsMessages is true of the agents that have a way to tell their user something.
func (e event) showsMessages() bool {
	return !e.isCursor() && (e.Name == "Stop" || e.Name == "AfterAgent")
}
