package keys

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// attributeType is a part of a distinguished name that IBM knows.
type attributeType struct {
	// names has the one that is displayed first.
	names   []string
	oid     string
	repeats bool
}

// attributeTypes is in IBM's order, in which an earlier type makes a pattern more specific.
var attributeTypes = [...]attributeType{
	{names: []string{"SERIALNUMBER"}}, // the certificate's own, not the attribute of that name
	{names: []string{"MAIL"}, oid: "0.9.2342.19200300.100.1.3"},
	{names: []string{"E"}, oid: "1.2.840.113549.1.9.1"},
	{names: []string{"UID", "USERID"}, oid: "0.9.2342.19200300.100.1.1"},
	{names: []string{"CN"}, oid: "2.5.4.3"},
	{names: []string{"T"}, oid: "2.5.4.12"},
	{names: []string{"OU"}, oid: "2.5.4.11", repeats: true},
	{names: []string{"DC"}, oid: "0.9.2342.19200300.100.1.25", repeats: true},
	{names: []string{"O"}, oid: "2.5.4.10"},
	{names: []string{"STREET"}, oid: "2.5.4.9"},
	{names: []string{"L"}, oid: "2.5.4.7"},
	{names: []string{"ST", "SP", "S"}, oid: "2.5.4.8"},
	{names: []string{"PC"}, oid: "2.5.4.17"},
	{names: []string{"C"}, oid: "2.5.4.6"},
	{names: []string{"UNSTRUCTUREDNAME"}, oid: "1.2.840.113549.1.9.2"},
	{names: []string{"UNSTRUCTUREDADDRESS"}, oid: "1.2.840.113549.1.9.8"},
	{names: []string{"DNQ"}, oid: "2.5.4.46"},
}

const serialNumber = 0

// name has a distinguished name's values under each of attributeTypes, in the certificate's order.
type name [len(attributeTypes)][]string

func nameOf(distinguished pkix.Name) (n name) {
	for _, attribute := range distinguished.Names {
		oid := attribute.Type.String()
		if i := slices.IndexFunc(attributeTypes[:], func(t attributeType) bool { return t.oid == oid }); i >= 0 {
			n[i] = append(n[i], fmt.Sprint(attribute.Value))
		}
	}
	return n
}

func subjectOf(certificate *x509.Certificate) name {
	n := nameOf(certificate.Subject)
	serial := []byte{0}
	if certificate.SerialNumber != nil && certificate.SerialNumber.Sign() != 0 {
		serial = certificate.SerialNumber.Bytes()
	}
	n[serialNumber] = []string{strings.ReplaceAll(fmt.Sprintf("% X", serial), " ", ":")}
	return n
}

// Subject returns a certificate's serial number and subject, as SSLPEER in a channel's status shows them. It is "" for nil.
func Subject(certificate *x509.Certificate) string {
	if certificate == nil {
		return ""
	}
	return subjectOf(certificate).String()
}

// Issuer returns a certificate's issuer, as SSLCERTI shows it. It is "" for nil.
func Issuer(certificate *x509.Certificate) string {
	if certificate == nil {
		return ""
	}
	return nameOf(certificate.Issuer).String()
}

func (n name) String() string {
	var parts []string
	for i, values := range n {
		for _, value := range values {
			parts = append(parts, attributeTypes[i].names[0]+"="+valuePattern{text: value}.String())
		}
	}
	return strings.Join(parts, ",")
}

// escape writes a value so that it can pass for neither a wildcard, a second attribute nor a second line of a log.
func escape(value string) string {
	var escaped strings.Builder
	for _, r := range value {
		switch {
		case strings.ContainsRune(`\"*`, r):
			escaped.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&escaped, `\%02X`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
