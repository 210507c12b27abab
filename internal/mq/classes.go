package mq

import (
	_ "embed" // for valueClassTable
	"slices"
	"strconv"
	"strings"
	"sync"
)

// spanningClasses are the classes whose names come from several lookup groups, in the order of search.
var spanningClasses = map[string][]string{
	"CA": {"MQCA", "MQCACF", "MQCACH", "MQCAMO"},
	"IA": {"MQIA", "MQIACF", "MQIACH", "MQIAMO", "MQIAMO64"},
	"RC": {"MQRC", "MQRCCF"},
}

func groupsOf(class string) []string {
	groups := spanningClasses[class[:min(2, len(class))]]
	switch slices.Index(groups, "MQ"+class) {
	case -1:
		return []string{"MQ" + class, "MQ_" + class}
	case 0:
		return groups
	}
	return nil // in mq-golang the later groups are not classes of their own
}

// NameInClass is NameOf for one of mq-golang's classes, some of which span several lookup groups. The MQ may be left out.
func NameInClass(class string, value int32) string {
	for _, group := range groupsOf(strings.TrimPrefix(strings.TrimPrefix(class, "MQ"), "_")) {
		if name := NameOf(group, value); name != "" {
			return name
		}
	}
	return ""
}

//go:embed value_classes.tsv
var valueClassTable string

// valueClasses is keyed by the selector in decimal.
var valueClasses = sync.OnceValue(func() map[string]string {
	classes := map[string]string{}
	for line := range strings.Lines(valueClassTable) {
		if row := strings.Fields(line); len(row) == 3 {
			classes[row[0]] = row[2]
		}
	}
	return classes
})

// ValueClass returns the class that names the values of an integer attribute, or "".
func ValueClass(selector int32) string { return valueClasses()[strconv.Itoa(int(selector))] }
