package report

// CommandResult is the answer of EMCUE RUN, in the form that IBM's REST API gives to MQSC.
type CommandResult struct {
	Responses []CommandResponse `json:"commandResponse"`
	CompCode  int32             `json:"overallCompletionCode"`
	Reason    int32             `json:"overallReasonCode"`
}

// CommandResponse is about one object. It has Text or, for JSON(YES), Parameters or Message.
type CommandResponse struct {
	CompCode   int32          `json:"completionCode"`
	Reason     int32          `json:"reasonCode"`
	Text       []string       `json:"text,omitempty"`
	Message    []string       `json:"message,omitempty"`
	Parameters map[string]any `json:"parameters,omitempty"`
}
