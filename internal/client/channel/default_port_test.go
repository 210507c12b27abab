package channel

import "testing"

// CONN-029
func TestConnectionNameWithoutAPortGets1414(t *testing.T) {
	list, err := parseConnectionName("first, second(1500)")
	if err != nil || len(list) != 2 || list[0].hostPort() != "first:1414" || list[1].hostPort() != "second:1500" {
		t.Errorf("got %v, %v", list, err)
	}
}
