package stock

import (
	"slices"
	"strings"

	"flinkvet/jarscan/classfile"
)

// TypeHelper is a library's class that Flink constructs by name, through the context loader, whenever it sets up Kryo
// or extracts the type of a subclass of For.
type TypeHelper struct{ Class, For string }

// TypeHelpers lists them (AvroUtils.getAvroUtils).
var TypeHelpers = []TypeHelper{{base + "formats/avro/utils/AvroKryoSerializerUtils", "org/apache/avro/specific/SpecificRecordBase"}}

// ExtractsType reports whether a method of Flink's works out the type information of a class that it is given.
func ExtractsType(method classfile.Symbol) bool {
	return method.Class == base+"api/common/typeinfo/TypeInformation" && method.Name == "of" || method.Class == base+"api/java/typeutils/TypeExtractor" ||
		strings.HasPrefix(method.Class, base+"streaming/api/") && slices.Contains([]string{"returns", "fromData", "fromElements"}, method.Name)
}

// IsSeldomCalled reports whether Flink calls a method of its own types only for a feature that a job may not use.
func IsSeldomCalled(method classfile.Symbol) bool {
	switch method.Name {
	case "snapshotConfiguration": // of a serializer that state uses
		return method.Class == base+"api/common/typeutils/TypeSerializer"
	case "emitRecordAttributes", "processRecordAttributes": // while a source reports a backlog
		return true
	}
	return false
}
